// Where a page of a view is drawn, in any storage.
#ifndef GNOMON_RASTER_TARGETS_GLSL
#define GNOMON_RASTER_TARGETS_GLSL

#include "maps/slices.glsl"
#include "raster/round.glsl"

struct Target {
    uint number;  // of a pool page, a base map or a square of an image layer, counted from 1
    ivec3 corner; // in its image
    uvec2 cells;  // that anyone will read
    Slice slice;
};

const uint kNoTarget = 0;

// `view_flags` are the view's own, which the caller mostly has at hand.
Target target_of(uint view, uint view_flags, ivec2 page, uint layer) {
    if (kStorage == kImageLayer) {
        const ivec3 corner = ivec3(page * kPageTexels, image_layer_of(view));
        return Target(layer_page_index(view, page, params.side) + 1, corner, kAllCells, kAllDepths);
    }
    if (is_base_map(kStorage, view)) {
        const ivec3 corner = ivec3(base_map_corner(view), 0);
        return Target(params.first_base_target + face_of_view(view), corner, kBaseMapCells, kAllDepths);
    }
    const uint slot = slot_of(kStorage, view, page);
    const uint entry = page_table[slot];
    const uint pool_page = page_to_draw(entry, layer);
    // Dynamic pages last one frame, so there only the cells under the receiver mask count.
    const uvec2 cells = layer == kDynamicLayer ? receiver_masks[slot] : kAllCells;
    const bool sliced = may_be_sliced() && (view_flags & kViewSoft) != 0 && pool_page != kNoTarget;
    return Target(pool_page, ivec3(pool_corner(pool_page), 0), cells, sliced ? slice_of(entry) : kAllDepths);
}

Target target_of(uint view, ivec2 page, uint layer) {
    return target_of(view, may_be_sliced() ? load_view(kProjection, view).flags : 0, page, layer);
}

bool is_base_map(Target target) {
    return kStorage == kHashedPages && target.number >= params.first_base_target;
}

// Whether anyone will read any of `texels` that are in the target's page.
bool wants_any(Target target, Rect texels, ivec2 page) {
    return target.number != kNoTarget && (target.cells & cells_under(texels, page)) != kNoCells;
}

Target target_at(uint address, uint layer) {
    return target_of(view_of_address(address), page_of_address(address), layer);
}

// A bit for each of a page's layers that has a target. One that both share counts only as the dynamic layer's.
uint distinct_layers(uint address) {
    const uint own = target_at(address, kStaticLayer).number;
    const uint dynamic = target_at(address, kDynamicLayer).number;
    return (uint(own != kNoTarget && own != dynamic) << kStaticLayer) | (uint(dynamic != kNoTarget) << kDynamicLayer);
}

#endif
