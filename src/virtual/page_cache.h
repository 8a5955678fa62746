// The pool's records: which of its pages are still good, and which requests get the rest.
#pragma once

#include "scene/instances.h"
#include "virtual/records.h"

namespace gnomon {

class PageCache {
public:
    PageCache(gpu::Device& device, const gpu::Layout& layout, uint32_t pool_pages);

    void bind(gpu::Tables& tables) const;

    // Records a copy, for the caller's barriers to go round.
    void forget_all(gpu::Commands& commands) const { commands.clear(pages_.range()); }

    // These come before and after the changed instances are replaced.
    void invalidate_old_casters(gpu::Commands& commands, const CacheParams& params, const CasterFrame& casters) const;
    void invalidate_new_casters(gpu::Commands& commands, const CacheParams& params, const CasterFrame& casters) const;

    // `requests` holds the Queue of the requested slots.
    void allocate(gpu::Commands& commands, const CacheParams& params, const gpu::Range& requests,
                  bool any_sliced) const;

private:
    gpu::Buffer pages_;
    gpu::Buffer free_pages_;

    gpu::Pass invalidate_old_casters_;
    gpu::Pass invalidate_new_casters_;
    gpu::Pass rebuild_page_table_;
    gpu::Pass count_pages_;
    gpu::Pass age_pages_;
    gpu::Pass evict_pages_;
    gpu::Pass allocate_pages_;
};

} // namespace gnomon
