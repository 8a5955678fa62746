// Where views have pages to draw in this frame: the rectangle round them, and for dense views the flag pyramid.
#ifndef GNOMON_MAPS_DIRTY_FLAGS_GLSL
#define GNOMON_MAPS_DIRTY_FLAGS_GLSL

#include "maps/page_table.glsl"

layout(set = kWorkSet, binding = kDirtyViewFlagsBinding, std430) GNOMON_MAPS_ACCESS buffer DirtyViews {
    DirtyViewFlags dirty_views[];
};
layout(set = kWorkSet, binding = kDirtyFaceFlagsBinding, std430) GNOMON_MAPS_ACCESS buffer DirtyFaces {
    DirtyFaceFlags dirty_faces[];
};

// In a form that is empty at zero and grows by atomicMax().
uvec4 dirty_extent(Rect texels) {
    return uvec4(kViewTexels - texels.low, texels.high + 1);
}

Rect dirty_texels(uint storage, uint view) {
    if (storage == kImageLayer) return square_rect(views[view].side);
    const uvec4 extent =
        storage == kHashedPages ? dirty_faces[face_of_view(view)].extents[mip_of_view(view)] : dirty_views[view].extent;
    return Rect(kViewTexels - ivec2(extent.xy), ivec2(extent.zw) - 1);
}

// Where a node's flags are among a pyramid's words: the static layer's bit, and then the dynamic one's.
struct PyramidFlags {
    uint word;
    uint first_bit;
};

PyramidFlags pyramid_flags_over(ivec2 page, int mip) {
    const ivec2 node = page >> mip;
    const uint index = first_pyramid_node(mip) + uint(node.y * (kViewPages >> mip) + node.x);
    return PyramidFlags(index / kPyramidNodesPerWord, 2 * (index % kPyramidNodesPerWord));
}

// The first mip in which the pages lie under at most two nodes each way.
int pyramid_mip_for(Rect pages) {
    const ivec2 span = pages.high - pages.low;
    return ceil_log2(max(span.x, span.y));
}

// Whether any of a dense view's pages may be dirty in `layer`, in four reads.
bool pyramid_has_flag(uint view, uint layer, Rect pages) {
    bool found = false;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const PyramidFlags flags = pyramid_flags_over(corner_of(pages, corner), pyramid_mip_for(pages));
        found = found || has_bit(dirty_views[view].pyramid[flags.word], flags.first_bit + layer);
    }
    return found;
}

#endif
