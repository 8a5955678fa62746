#version 460
// Gives pool pages to the requests that lack them, and hands those to the rasteriser. choose_step made sure that
// there are enough.
#include "virtual/cache.glsl"

#include "raster/dirty.glsl"

layout(local_size_x = kPageThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

// The page stays empty in the pool's books, and so is free again in the next frame, unless remember() follows.
uint take_page() {
    return available[atomicAdd(tally.taken, 1)];
}

void remember(uint pool_page, uint slot) {
    const View view = views[view_of(slot)];
    pool_pages[pool_page - 1] = PoolPage(view.first_page + page_of(slot), view_of(slot), view.epoch, view.camera.w,
                                         view.depth_origin, params.frame, slot);
}

void main() {
    uint slot;
    if (!take_request(slot)) return;
    const uint steps = steps_needing(slot);
    const bool needed = (steps >> tally.step & 1) != 0;
    const bool uncached_view = (views[view_of(slot)].flags & kViewUncached) != 0;
    uint entry = page_table[slot];
    if (!needed) {
        if ((steps & 1) != 0) atomicAdd(tally.pages_degraded, 1);
        const bool early = (steps & steps_kept()) != 0 && entry == 0 && !uncached_view;
        if (!early || atomicAdd(tally.ahead_taken, 1) >= tally.ahead_quota) return;
    }

    const bool dynamic = needed && (uncached_view || has_stamp(kDynamicStamp, slot));
    if (entry != 0 && !dynamic) {
        atomicAdd(tally.pages_cached, 1);
        return;
    }

    uint layers = dynamic ? 1u << kDynamicLayer : 0;
    const bool merged = dynamic && (uncached_view || tally.merge_layers != 0);
    if (entry == 0 || merged) {
        const uint page = entry != 0 ? pool_page(entry, kStaticLayer) : take_page();
        entry = drawing_entry(page, merged ? page : 0);
        if (merged) {
            pool_pages[page - 1].epoch = 0;
        } else {
            remember(page, slot);
        }
        if (!uncached_view) layers |= 1u << kStaticLayer;
        atomicAdd(tally.static_pages_drawn, 1);
    }
    if (dynamic && !merged) entry = with_dynamic_page(entry, take_page());
    page_table[slot] = entry;

    // Receivers were marked at full resolution, and those that degrading moves here were not.
    if (tally.step != 0) receivers[slot] = uvec2(~0u);
    mark_dirty(slot, layers, params.instance_count);
}
