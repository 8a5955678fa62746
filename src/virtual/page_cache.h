// The pool's records: which of its pages are still good, and which requests get the rest.
#pragma once

#include "gpu/packed_buffers.h"
#include "scene/instances.h"
#include "virtual/records.h"

namespace gnomon {

class PageCache {
public:
    PageCache(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    static void need_passes(gpu::PassNeeds& needs, CasterKinds any);

    // Creates what it needs, if this is its first use since release(), or the pool has another size.
    void prepare(gpu::Tables& tables, uint32_t pool_pages);
    void release();

    // For when a frame's changes will not reach it.
    void forget_all() noexcept { is_valid_ = false; }

    // Records a copy, for the caller's barriers to go round.
    void start(gpu::Commands& commands);

    // These come before and after the changed instances are replaced.
    void invalidate_old_casters(gpu::Commands& commands, const CacheParams& params, const CasterFrame& casters) const;
    void invalidate_new_casters(gpu::Commands& commands, const CacheParams& params, const CasterFrame& casters) const;

    // `requests` holds the Queue of the requested slots.
    void allocate(gpu::Commands& commands, const CacheParams& params, const gpu::Range& requests,
                  bool any_sliced) const;

private:
    gpu::Device& device_;
    gpu::Frames& frames_;
    uint32_t pool_pages_ = 0;
    std::shared_ptr<gpu::PackedBuffers> records_;
    bool is_valid_ = false;
};

} // namespace gnomon
