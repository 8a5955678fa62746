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
    const uint page = available[atomicAdd(tally.taken, 1)];
    pool_pages[page - 1].last_used = params.frame;
    return page;
}

void remember(uint pool_page, uint slot, View view) {
    const uint address = address_at(slot);
    const uint name = view_of(address) | (kind_of(slot) == kLocalKind ? kLocalViewBit : 0);
    pool_pages[pool_page - 1] = PoolPage(view.first_page + page_of(address), name, view.epoch, view.camera.w,
                                         view.depth_origin, params.frame, slot);
}

void main() {
    uint slot;
    if (!take_request(slot)) return;
    const uint steps = steps_needing(slot);
    const bool needed = (steps >> tally.step & 1) != 0;
    const View view = load_view(kind_of(slot), view_of(address_at(slot)));
    const bool uncached_view = (view.flags & kViewUncached) != 0;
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
            remember(page, slot, view);
        }
        if (!uncached_view) layers |= 1u << kStaticLayer;
        atomicAdd(tally.static_pages_drawn, 1);
    }
    if (dynamic && !merged) entry = with_dynamic_page(entry, take_page());
    page_table[slot] = entry;

    // Receivers were marked at full resolution, and those that degrading moves here were not.
    if (tally.step != 0) receivers[slot] = uvec2(~0u);
    atomicAdd(tally.pages_drawn, 1);
    mark_dirty(kind_of(slot), address_at(slot), layers);
}
