// Where a clipmap's page lies in the levels above it.
#ifndef GNOMON_VIRTUAL_ANCESTORS_GLSL
#define GNOMON_VIRTUAL_ANCESTORS_GLSL

#include "maps/pages.glsl"

// Whether there is a level `up` above a view's.
bool has_level_above(uint view, uint up) {
    return !is_coarse_view(view) && level_of_view(view) + up < kClipmapLevels;
}

uint view_above(uint view, uint up) {
    return view_of_exponent(clipmap_of_view(view), member_of_view(view) + up);
}

// The texels of that level that are within `reach` of the page.
Rect texels_above(uint view, ivec2 page, uint up, float reach) {
    // Places wrap at 2^32, so only the low bits of a halved one hold; the windows nest, so they are enough.
    const ivec2 place = views[view].first_page + page;
    const ivec2 above = ((place >> up) - views[view_above(view, up)].first_page) & (kViewPages - 1);
    const ivec2 within = (place & int(low_bits(up))) * kPageTexels;
    const Rect texels = Rect((within >> up) - int(reach), ((within + kPageTexels - 1) >> up) + int(reach));
    return intersect(shifted(texels, above * kPageTexels), square_rect(kViewTexels));
}

#endif
