// The pool: which of its pages are still good, and which requests get the rest.
#pragma once

#include "geometry/instances.h"
#include "raster/rasterizer.h"
#include "virtual/records.h"

namespace gnomon {

class PageCache {
public:
    PageCache(gpu::Device& device, const gpu::Layout& layout, const Rasterizer& rasterizer, uint32_t pool_pages);

    void bind(gpu::Tables& tables) const;

    // Empties it. Records copies, for the caller's barriers to go round.
    void initialise(gpu::Commands& commands) const;

    // Replaces the instances that changed, and stamps the pages under them as they were and as they are.
    void invalidate(gpu::Commands& commands, const Instances& instances, const CacheParams& params) const;
    void allocate(gpu::Commands& commands, const CacheParams& params) const;

private:
    const Rasterizer& rasterizer_;
    gpu::Image pool_;
    gpu::Buffer pages_;
    gpu::Buffer depth_ranges_;
    gpu::Buffer available_;

    gpu::Pass stamp_old_casters_;
    gpu::Pass stamp_new_casters_;
    gpu::Pass keep_pages_;
    gpu::Pass count_pages_;
    gpu::Pass choose_step_;
    gpu::Pass age_pages_;
    gpu::Pass release_pages_;
    gpu::Pass allocate_pages_;
};

} // namespace gnomon
