#version 460
// Gives pool pages to the requests that lack them, and hands those to the rasteriser. The resolution was chosen so that
// there are enough, and reading the statistics asserts it.
#include "virtual/cache.glsl"

#include "raster/dirty_pages.glsl"

layout(local_size_x = kPageThreads) in;

// The page stays empty in the pool's records, and so is free again in the next frame, unless cache_page() follows.
uint take_page() {
    const uint page = free_pages[atomicAdd(counters.taken_pages, 1)];
    pool_pages[page - 1].last_used = params.frame;
    return page;
}

void cache_page(uint pool_page, uint slot, View view) {
    const uint address = address_of_slot(slot);
    const uint name = view_of_address(address) | (type_of_slot(slot).storage == kHashedPages ? kHashedViewBit : 0);
    pool_pages[pool_page - 1] = PoolPage(view.first_page + page_of_address(address), name, view.epoch,
                                         view.texels_per_unit, view.depth_origin, params.frame, slot);
}

// A page that this frame does not need may be prefetched for the next lower bias.
uint bias_served(bool needed) {
    return needed ? counters.resolution_bias : max(counters.resolution_bias, 1) - 1;
}

bool takes_room_for_layer(bool is_cached) {
    return (is_cached ? atomicAdd(counters.cached_quota, -1) : atomicAdd(counters.missing_quota, -1)) > 0;
}

void allocate(uint slot) {
    const uint biases = biases_needing(slot);
    const bool needed = has_bit(biases, counters.resolution_bias);
    const ViewType type = type_of_slot(slot);
    const View view = load_view(type.projection, view_of_address(address_of_slot(slot)));
    uint entry = page_table[slot];
    const bool is_cached = !has_bit(biases_missing(slot), bias_served(needed));
    if (!needed) {
        if (has_bit(biases, 0)) atomicAdd(counters.pages_degraded, 1);
        const bool may_prefetch = (biases & biases_kept(counters.resolution_bias, counters.prefetches != 0)) != 0 &&
                                  !is_cached && !is_uncached(view);
        if (!may_prefetch || atomicAdd(counters.prefetched_pages, 1) >= counters.prefetch_quota) return;
    }

    const bool dynamic = needed && (is_uncached(view) || has_dynamic_caster(slot));
    if (is_cached && !dynamic) {
        atomicAdd(counters.pages_cached, 1);
        return;
    }

    uint layers = dynamic ? 1u << kDynamicLayer : 0;
    const bool merged = dynamic && (is_uncached(view) || !takes_room_for_layer(is_cached));
    if (!is_cached || merged) {
        const uint page = entry != 0 ? pool_page(entry, kStaticLayer) : take_page();
        entry = with_dynamic_page(entry_to_draw(page), merged ? page : 0);
        if (merged) {
            pool_pages[page - 1].epoch = 0;
        } else {
            cache_page(page, slot, view);
        }
        if (!is_uncached(view)) layers |= 1u << kStaticLayer;
        atomicAdd(counters.static_pages_drawn, 1);
    }
    if (dynamic && !merged) entry = with_dynamic_page(entry, take_page());
    page_table[slot] = entry;

    // A clipmap's receivers were marked at full resolution, and those that a resolution bias moves here were not.
    if (counters.resolution_bias != 0 && type == kClipmapView) receiver_masks[slot] = kAllCells;
    atomicAdd(counters.pages_drawn, 1);
    mark_dirty(type.storage, address_of_slot(slot), layers,
               has_bit(layers, kStaticLayer) ? kAllCells : receiver_masks[slot]);
}

void main() {
    uint slot;
    if (!take_requested_slot(slot)) return;
    allocate(slot);
    const uint entry = page_table[slot];
    const bool is_drawn = entry != 0 && entry_state(entry) == kBeingDrawn;
    if (has_ceiling(slot) && is_drawn)
        slices[slice_index(entry)] = Slice(kNoCaster, wanted_lamp_ceiling(slot), kNoCaster, 0);
    if (type_of_slot(slot) == kFaceView) return;
    const View view = views[view_of_address(address_of_slot(slot))];
    if (!is_sliced(slot)) {
        if (is_drawn) set_floor(entry, view);
        return;
    }
    const bool needed = has_bit(biases_needing(slot), counters.resolution_bias);
    const bool will_last = params.forget_all == 0 && !is_uncached(view);
    if (needed || is_drawn) set_slice(slot, entry, bias_served(needed), will_last);
    forget_receiver_depths(slot);
}
