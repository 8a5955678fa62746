// Where a page's receivers are at very different heights, its ceiling is far above the lowest, and the casters under it
// can hide those that matter to that one. Its rays can tell what is hidden only if they see the same from the levels in
// which they pass those casters. So there those levels' floors come down to the receivers.
#ifndef GNOMON_VIRTUAL_LOWER_FLOORS_GLSL
#define GNOMON_VIRTUAL_LOWER_FLOORS_GLSL

#include "virtual/slicing.glsl"

#include "virtual/ancestors.glsl"

// For one sliced page, once the requests have been propagated.
void lower_floors_above(uint slot) {
    const uint address = address_of_slot(slot);
    const uint view = view_of_address(address);
    const float lowest = in_depths_of(view, depths_over(slot).x);
    const float top = in_depths_of(view, highest_caster(ViewGroup(kClipmapView, clipmap_of_view(view))));
    const float ceiling_height = (min(wanted_ceiling(slot), top) - lowest) / depth_per_height(view);

    // The page itself shows what lies under the band of the next level.
    for (uint up = 2; has_level_above(view, up) && 0.5 * kSoftTexels * (1 << up) < ceiling_height; ++up) {
        const Rect pages = pages_of(texels_above(view, page_of_address(address), up, kSoftTexels));
        for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
            const uint above = dense_slot(view_above(view, up), page);
            if (requests[above] != 0) add_own_depths(address_of_slot(above), uvec2(all_depths[address].x, 0));
        }
    }
}

#endif
