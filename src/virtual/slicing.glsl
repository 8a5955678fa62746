// Which casters a soft sun's page holds. A ray reads each level only over one band of heights above its receiver. So a
// floor under that band saves drawing the casters below, and a ceiling over it keeps those above from hiding any in it.
//
// Heights here are measured as in filter/bands.glsl: by the radius, in the page's texels, that the sun has there.
#ifndef GNOMON_VIRTUAL_SLICING_GLSL
#define GNOMON_VIRTUAL_SLICING_GLSL

#include "virtual/requests.glsl"

#include "maps/slices.glsl"

// In texels: a receiver's own surface may be a little under it.
const float kFloorMargin = 2;

// The depth, in texels, over which the sun's radius grows by a texel. Floats could not step through a greater one.
float depth_per_height(uint view) {
    return min(1 / lights[frame.clipmaps[clipmap_of_view(view)].light].size, 1e6);
}

// The height by which a slice reaches past its band, so that a surface which crosses from one band into the next is
// seen in both. The rays' samples in the two are some texels apart, and that is this much depth on a steep one.
float overlap_of(uint view) {
    const float steep_depth = 80;
    return clamp(steep_depth / depth_per_height(view), 0.75, 2);
}

float in_depths_of(uint view, float light_space_depth) {
    return in_view(view, vec3(light_space_depth)).z;
}

// A bit for each resolution bias that moves the receivers of finer levels to a page.
uint biases_inheriting(uint slot) {
    return biases_receiving(requests[slot] & ~low_bits(kBiasesPerLevel));
}

// Of a sliced page. Its own receivers need the casters next to them, and those of finer levels only its band, unless it
// `inherits` them.
float wanted_floor(uint slot, bool inherits) {
    const uint view = view_of_address(address_of_slot(slot));
    const uvec2 own = own_depths[address_of_slot(slot)];
    const float band_foot = (0.5 * kSoftTexels - 0.8 * overlap_of(view)) * depth_per_height(view);
    const float floor = in_depths_of(view, depths_over(slot).x) + (inherits ? -kFloorMargin : band_foot);
    return own.x == 0 ? floor : min(floor, in_depths_of(view, unpack_depths(own).x) - kFloorMargin);
}

// A higher ceiling would show other casters, so a cached page must have just this one. It is rounded up, so that
// receivers can come and go without redrawing the page, unless the sun moves and no page is kept.
float wanted_ceiling(uint slot) {
    const uint view = view_of_address(address_of_slot(slot));
    const float highest = in_depths_of(view, depths_over(slot).y);
    const float step = views[view].slice_step;
    const float exact = highest + (kSoftTexels + overlap_of(view)) * depth_per_height(view);
    const float ceiling = is_uncached(views[view]) ? exact : ceil(exact / step) * step;
    const float top = in_depths_of(view, highest_caster(ViewGroup(kClipmapView, clipmap_of_view(view))));
    return ceiling < top ? ceiling : kAllDepths.ceiling;
}

// A lamp's pages have no floor, and its last mip no ceiling either.
bool has_ceiling(uint slot) {
    return type_of_slot(slot) == kFaceView &&
           (face_view(view_of_address(address_of_slot(slot))).flags & kViewSoft) != 0;
}

// It is rounded up, as a sun's is.
float wanted_lamp_ceiling(uint slot) {
    const uint view = view_of_address(address_of_slot(slot));
    const uint light = light_of_face(face_of_view(view));
    const float nearest = uintBitsToFloat(face_receivers[kNearestArray][slot]);
    const float exact = lamp_ceiling(light, mip_of_view(view), nearest);
    const float steps_an_octave = 4;
    const float step = power_of(exponent_of(exact)) / steps_an_octave;
    return min((floor(exact / step) + 1) * step, kAllDepths.ceiling);
}

// A bit for each resolution bias at which the cache lacks the page, or has it with a slice that will not do.
uint biases_missing(uint slot) {
    const uint entry = page_table[slot];
    if (entry == 0) return ~0u;
    if (has_ceiling(slot)) return slice_of(entry).ceiling != wanted_lamp_ceiling(slot) ? ~0u : 0;
    if (type_of_slot(slot) == kFaceView) return 0;
    if (!is_sliced(slot))
        return slice_of(entry).drawn_floor > floor_of(views[view_of_address(address_of_slot(slot))]) ? ~0u : 0;
    const Slice cached = slice_of(entry);
    if (cached.ceiling != wanted_ceiling(slot) || cached.drawn_floor > wanted_floor(slot, false)) return ~0u;
    return cached.drawn_floor > wanted_floor(slot, true) ? biases_inheriting(slot) : 0;
}

// For a page of a hard sun or of a coarse view that is to be drawn.
void set_floor(uint entry, View view) {
    slices[slice_index(entry)].drawn_floor = (view.flags & kViewFloored) != 0 ? floor_of(view) : kNoCaster;
}

// For a sliced page whose entry is settled. One that `will_last` is drawn with room for lower receivers to come.
void set_slice(uint slot, uint entry, uint bias, bool will_last) {
    const float floor = wanted_floor(slot, has_bit(biases_inheriting(slot), bias));
    const uint index = slice_index(entry);
    slices[index].floor = floor - static_depth_offset(entry);
    slices[index].busy_levels = 0;
    if (entry_state(entry) != kBeingDrawn) return;
    slices[index].ceiling = wanted_ceiling(slot);
    slices[index].drawn_floor = floor - (will_last ? views[view_of_address(address_of_slot(slot))].slice_step : 0);
}

#endif
