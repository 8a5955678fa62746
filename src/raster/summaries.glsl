// Where views have pages to draw.
#ifndef GNOMON_RASTER_SUMMARIES_GLSL
#define GNOMON_RASTER_SUMMARIES_GLSL

#include "raster/faces.glsl"

layout(set = kWorkSet, binding = kViewSummariesBinding, std430) GNOMON_ACCESS buffer Summaries {
    ViewSummary summaries[];
};
layout(set = kWorkSet, binding = kFacesBinding, std430) GNOMON_ACCESS buffer Faces {
    Face faces[];
};
layout(set = kWorkSet, binding = kBusyFacesBinding, std430) GNOMON_ACCESS buffer BusyFaces {
    uint busy_faces[];
};

// Addresses: the clipmaps', then from first_dirty_page() the local lights'.
layout(set = kWorkSet, binding = kDirtyPagesBinding, std430) GNOMON_ACCESS buffer DirtyPages {
    uint dirty_pages[];
};

uint first_dirty_page(uint kind) {
    return kind == kLocalKind ? 1 << kPoolIndexBits : 0;
}

// Node `node` of pyramid level `mip` is at bit 2 * (the result) of the view's words, with a bit for each layer.
uint pyramid_index(ivec2 node, int mip) {
    const uint level_start = (4 * kViewEntries - (4 * kViewEntries >> 2 * mip)) / 3;
    return level_start + uint(node.y * (kViewPages >> mip) + node.x);
}

Rect dirty_texels(uint kind, uint view) {
    if (kind == kCascadeKind) return Rect(ivec2(0), ivec2(views[kFirstCascadeView + view].side - 1));
    const ivec4 extent =
        ivec4(kind == kLocalKind ? faces[view / kFaceViews].extents[view % kFaceViews] : summaries[view].extent);
    const Rect texels = texels_of(Rect(kViewPages - extent.xy, extent.zw - 1));
    return is_base_map(kind, view) ? Rect(texels.low, min(texels.high, kBaseTexels - 1)) : texels;
}

#endif
