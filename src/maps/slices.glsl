// A page's slice: the depths of the casters that it holds. It leaves out those under its floor and over its ceiling.
#ifndef GNOMON_MAPS_SLICES_GLSL
#define GNOMON_MAPS_SLICES_GLSL

#include "maps/page_table.glsl"

struct Slice {
    float floor;
    float ceiling;
};

// Of each pool page that is a dense view's static one, from the depth origin that it was drawn with.
layout(set = kLookUpSet, binding = kSlicesBinding, std430) GNOMON_MAPS_ACCESS buffer Slices {
    Slice slices[];
};

const Slice kAllDepths = Slice(kNoCaster, -kNoCaster);

// In the view's depths. Both layers have the same.
Slice slice_of(uint entry) {
    const Slice stored = slices[pool_page(entry, kStaticLayer) - 1];
    return Slice(stored.floor + static_depth_offset(entry), stored.ceiling + static_depth_offset(entry));
}

bool overlaps(Slice slice, vec2 range) {
    return range.y >= slice.floor && range.x <= slice.ceiling;
}

bool holds(Slice slice, float depth) {
    return overlaps(slice, vec2(depth));
}

#endif
