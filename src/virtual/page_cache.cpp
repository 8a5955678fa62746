#include "virtual/page_cache.h"

#include "shaders/age_pages.h"
#include "shaders/allocate_pages.h"
#include "shaders/choose_step.h"
#include "shaders/count_pages.h"
#include "shaders/keep_pages.h"
#include "shaders/release_pages.h"
#include "shaders/stamp_new_casters.h"
#include "shaders/stamp_old_casters.h"

#include <algorithm>

namespace gnomon {

using gpu::divide_up, gpu::Groups, gpu::kIndirect, gpu::kShaders;

PageCache::PageCache(gpu::Device& device, const gpu::Layout& layout, const Rasterizer& rasterizer, uint32_t pool_pages)
    : rasterizer_(rasterizer),
      pool_(device,
            {std::min(pool_pages, kPoolRowPages) * kPageTexels, divide_up(pool_pages, kPoolRowPages) * kPageTexels}),
      pages_(device, sizeof(CacheHeader) + sizeof(PoolPage) * pool_pages),
      depth_ranges_(device, sizeof(vec2) * 64 * pool_pages),
      available_(device, sizeof(uint32_t) * pool_pages),
      stamp_old_casters_(layout, shaders::stamp_old_casters),
      stamp_new_casters_(layout, shaders::stamp_new_casters),
      keep_pages_(layout, shaders::keep_pages),
      count_pages_(layout, shaders::count_pages),
      choose_step_(layout, shaders::choose_step),
      age_pages_(layout, shaders::age_pages),
      release_pages_(layout, shaders::release_pages),
      allocate_pages_(layout, shaders::allocate_pages) {}

void PageCache::bind(gpu::Tables& tables) const {
    tables.images[kPoolBinding] = &pool_;
    tables.buffers[kCacheBinding] = pages_.range();
    tables.buffers[kDepthRangesBinding] = depth_ranges_.range();
    tables.buffers[kAvailableBinding] = available_.range();
}

void PageCache::initialise(gpu::Commands& commands) const {
    commands.initialise(pool_);
    commands.clear(pages_.range());
}

void PageCache::invalidate(gpu::Commands& commands, const Instances& instances, const CacheParams& params) const {
    const auto stamp = [&](const gpu::Pass& pass, uint32_t casters) {
        commands.dispatch(pass, groups_for_instances(casters, params.view_count + params.face_count), params);
        commands.barrier(kShaders, kShaders);
    };
    const bool stale = params.change_count != 0 && params.forget_all == 0;
    if (stale) stamp(stamp_old_casters_, params.change_count);
    instances.record_changes(commands);
    if (stale || instances.frame().any_dynamic) stamp(stamp_new_casters_, params.instance_count);
}

void PageCache::allocate(gpu::Commands& commands, const CacheParams& params) const {
    const Groups pool{divide_up(params.pool_pages, kPageThreads)};
    const gpu::Range requests = rasterizer_.queue(kRequestQueue);
    commands.dispatch(keep_pages_, pool, params);
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch(count_pages_, requests, params);
    commands.barrier(kShaders | kIndirect, kShaders);
    commands.dispatch(choose_step_, Groups{}, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(age_pages_, pool, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch(release_pages_, pool, params);
    commands.barrier(kShaders, kShaders | kIndirect);
    commands.dispatch(allocate_pages_, requests, params);
}

} // namespace gnomon
