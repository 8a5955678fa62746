// A page's slice: the depths of the casters that it is for. It holds none over its ceiling, and may lack any under its
// floor.
#ifndef GNOMON_MAPS_SLICES_GLSL
#define GNOMON_MAPS_SLICES_GLSL

#include "maps/page_table.glsl"

struct Slice {
    float floor; // what is under it must not sway a filter, since a cached page may hold more there than a fresh one
    float ceiling;
    float drawn_floor;
    uint busy_levels; // of those above, from its own: a bit for each that has casters for its receivers' rays
};

// Of each pool page that is a soft view's static one, from the depth origin that it was drawn with.
layout(set = kLookUpSet, binding = kSlicesBinding, std430) GNOMON_MAPS_ACCESS buffer Slices {
    Slice slices[];
};

const Slice kAllDepths = Slice(kNoCaster, -kNoCaster, kNoCaster, 0);

uint slice_index(uint entry) {
    return pool_page(entry, kStaticLayer) - 1;
}

// In the view's depths. Both layers have the same.
Slice slice_of(uint entry) {
    const Slice stored = slices[slice_index(entry)];
    const float offset = static_depth_offset(entry);
    return Slice(stored.floor + offset, stored.ceiling + offset, stored.drawn_floor + offset, stored.busy_levels);
}

// Whether casters in a range of depths are drawn in it.
bool overlaps(Slice slice, vec2 range) {
    return range.y >= slice.drawn_floor && range.x <= slice.ceiling;
}

#endif
