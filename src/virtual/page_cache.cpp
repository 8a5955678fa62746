#include "virtual/page_cache.h"

#include "shaders/age_pages.h"
#include "shaders/allocate_pages.h"
#include "shaders/count_pages.h"
#include "shaders/evict_pages.h"
#include "shaders/invalidate_moved_casters.h"
#include "shaders/invalidate_new_casters.h"
#include "shaders/invalidate_old_casters.h"
#include "shaders/rebuild_page_table.h"

namespace gnomon {
namespace {

using gpu::Groups, gpu::kIndirect, gpu::kShaders;

bool invalidates_any(const CacheParams& params, const CasterFrame& casters) {
    return casters.changes.count != 0 && params.forget_all == 0;
}

void invalidate(gpu::Commands& commands, const gpu::Pass& pass, const CacheParams& params, const CasterFrame& casters,
                uint32_t caster_count) {
    commands.dispatch(pass, groups_for_instances(caster_count, params.view_count + params.face_count),
                      InvalidateParams{.links = casters.links,
                                       .changes = casters.changes.address,
                                       .caster_count = caster_count,
                                       .view_count = params.view_count,
                                       .face_count = params.face_count,
                                       .frame = params.frame,
                                       .forget_all = params.forget_all});
    commands.barrier(kShaders, kShaders);
}

} // namespace

void PageCache::need_passes(gpu::PassNeeds& needs, CasterKinds any) {
    if (any.linked) needs.need({shaders::invalidate_moved_casters});
    needs.need({shaders::invalidate_old_casters});
    needs.need({shaders::invalidate_new_casters});
    needs.need({shaders::rebuild_page_table});
    needs.need({shaders::count_pages});
    needs.need({shaders::age_pages});
    needs.need({shaders::evict_pages});
    needs.need({shaders::allocate_pages});
}

void PageCache::prepare(gpu::Tables& tables, uint32_t pool_pages) {
    if (pool_pages != pool_pages_) release();
    pool_pages_ = pool_pages;
    if (!records_) {
        using Parts = std::initializer_list<gpu::PackedBuffers::Part>;
        frames_.replace(records_, device_, Parts{{kCacheBinding, sizeof(CacheHeader) + sizeof(PoolPage) * pool_pages_}},
                        Parts{{kFreePagesBinding, sizeof(uint32_t) * pool_pages_}});
    }
    records_->bind(tables);
}

void PageCache::release() {
    forget_all();
    frames_.release(records_);
}

void PageCache::start(gpu::Commands& commands) {
    if (!std::exchange(is_valid_, true)) records_->clear(commands);
}

void PageCache::invalidate_old_casters(gpu::Commands& commands, const CacheParams& params,
                                       const CasterFrame& casters) const {
    if (invalidates_any(params, casters))
        invalidate(commands, {shaders::invalidate_old_casters}, params, casters, casters.changes.count);
    if (casters.any.linked && params.forget_all == 0)
        invalidate(commands, {shaders::invalidate_moved_casters}, params, casters, casters.slots);
}

void PageCache::invalidate_new_casters(gpu::Commands& commands, const CacheParams& params,
                                       const CasterFrame& casters) const {
    if (invalidates_any(params, casters) || casters.any_dynamic)
        invalidate(commands, {shaders::invalidate_new_casters}, params, casters, casters.slots);
}

void PageCache::allocate(gpu::Commands& commands, const CacheParams& params, const gpu::Range& requests,
                         bool any_sliced) const {
    const Groups pool{divide_up(params.pool_pages, kPageThreads)};
    commands.dispatch({shaders::rebuild_page_table}, Groups{pool.x, any_sliced ? 2U : 1U}, params);
    commands.barrier(kShaders | kIndirect, kShaders | kIndirect);
    commands.dispatch({shaders::count_pages}, requests, params);
    commands.barrier(kShaders | kIndirect, kShaders);
    commands.dispatch({shaders::age_pages}, pool, params);
    commands.barrier(kShaders, kShaders);
    commands.dispatch({shaders::evict_pages}, pool, params);
    commands.barrier(kShaders, kShaders | kIndirect);
    commands.dispatch({shaders::allocate_pages}, requests, params);
}

} // namespace gnomon
