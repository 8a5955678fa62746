// Where this frame's changes have invalidated the cache, and where dynamic casters are. The bits cover a view's whole
// window, so they also reach cached pages that no camera requests at the time.
#ifndef GNOMON_VIRTUAL_INVALIDATION_GLSL
#define GNOMON_VIRTUAL_INVALIDATION_GLSL

#include "maps/page_table.glsl"
#include "virtual/records.h"

layout(set = kWorkSet, binding = kViewInvalidationBinding, std430) buffer ViewInvalidations {
    ViewInvalidation view_invalidations[];
};
layout(set = kWorkSet, binding = kFaceInvalidationBinding, std430) buffer FaceInvalidations {
    FaceInvalidation face_invalidations[];
};

uint word_of_page(uint plane, ivec2 page) {
    return (plane * kPagesPerView + address_of(0, page)) / 32;
}

uint row_of_squares(uint plane, int y) {
    return plane * kFaceSquares + y;
}

bool is_flagged(uint plane, uint storage, uint view, ivec2 page) {
    if (storage == kDensePages) return has_bit(view_invalidations[view].words[word_of_page(plane, page)], page.x % 32);
    const int pages = max(mip_texels(mip_of_view(view)) / kPageTexels, 1);
    const ivec2 first = page * kFaceSquares / pages;
    const int squares = max(kFaceSquares / pages, 1);
    uint columns = 0;
    for (int y = first.y; y < first.y + squares; ++y)
        columns |= face_invalidations[face_of_view(view)].rows[row_of_squares(plane, y)];
    return bitfieldExtract(columns, first.x, squares) != 0;
}

bool is_invalidated(uint storage, uint view, ivec2 page) {
    return is_flagged(kInvalidPlane, storage, view, page);
}

bool has_dynamic_caster(uint storage, uint view, ivec2 page) {
    return is_flagged(kDynamicPlane, storage, view, page);
}

bool has_dynamic_caster(uint slot) {
    const uint address = address_of_slot(slot);
    return has_dynamic_caster(type_of_slot(slot).storage, view_of_address(address), page_of_address(address));
}

#endif
