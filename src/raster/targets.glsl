// Where a page of a view is drawn, in any storage.
#ifndef GNOMON_RASTER_TARGETS_GLSL
#define GNOMON_RASTER_TARGETS_GLSL

#include "raster/round.glsl"

struct Target {
    uint number;  // of a pool page, a base map or a square of an image layer, counted from 1
    ivec3 corner; // in its image
    uvec2 cells;  // that anyone will read
};

const uint kNoTarget = 0;

// A base map is 2 x 2 cells at the corner of its page.
const uvec2 kBaseMapCells = uvec2(3 | (3 << kPageCells), 0);

GNOMON_STATIC_ASSERT(kBaseTexels == 2 * kCellTexels);

Target target_of(uint view, ivec2 page, uint layer) {
    if (kStorage == kImageLayer) {
        const ivec3 corner = ivec3(page * kPageTexels, image_layer_of(view));
        return Target(layer_page_index(view, page, params.side) + 1, corner, kAllCells);
    }
    if (is_base_map(kStorage, view))
        return Target(params.first_base_target + face_of_view(view), ivec3(base_map_corner(view), 0), kBaseMapCells);
    const uint slot = slot_of(kStorage, view, page);
    const uint pool_page = page_to_draw(page_table[slot], layer);
    // Dynamic pages last one frame, so there only the cells under the receiver mask count.
    const uvec2 cells = layer == kDynamicLayer ? receiver_masks[slot] : kAllCells;
    return Target(pool_page, ivec3(pool_corner(pool_page), 0), cells);
}

bool is_base_map(Target target) {
    return kStorage == kHashedPages && target.number >= params.first_base_target;
}

// Whether anyone will read any of `texels` that are in the target's page.
bool wants_any(Target target, Rect texels, ivec2 page) {
    return target.number != kNoTarget && (target.cells & cells_under(texels, page)) != kNoCells;
}

// For a pass that must visit each target once. One that both layers share is given only as the dynamic one.
Target distinct_target(uint address, uint layer) {
    const uint view = view_of_address(address);
    const ivec2 page = page_of_address(address);
    Target target = target_of(view, page, layer);
    if (layer == kStaticLayer && target.number == target_of(view, page, kDynamicLayer).number)
        target.number = kNoTarget;
    return target;
}

#endif
