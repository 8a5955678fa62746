// Which casters a soft sun's page holds. A ray reads each level only over one band of heights above its receiver. So a
// floor under that band saves drawing the casters below, and a ceiling over it keeps those above from hiding any in it.
//
// Heights here are measured as in filter/bands.glsl: by the radius, in the page's texels, that the sun has there.
#ifndef GNOMON_VIRTUAL_SLICING_GLSL
#define GNOMON_VIRTUAL_SLICING_GLSL

#include "virtual/requests.glsl"

#include "maps/slices.glsl"

// For each dense slot. The last pass to read one empties it.
layout(set = kWorkSet, binding = kReceiverDepthsBinding, std430) buffer ReceiverDepthsTable {
    ReceiverDepths receiver_depths[];
};

// In place of ReceiverDepths.own.x, once that has been propagated: the page's floor must be under its receivers.
const uint kKeepsLowCasters = ~0u;

// Over the highest receiver, and over the lowest where all of them are in finer levels. Each lies past the band's end,
// so that a surface which crosses from one band into the next is seen in both.
const float kCeilingHeight = 1.25 * kSoftTexels;
const float kFloorHeight = 0.35 * kSoftTexels;

// Both are rounded outward to a step of up to this, so that receivers can come and go without redrawing the page.
const float kSliceStep = 3;

// In texels: a receiver's own surface may be a little under it.
const float kFloorMargin = 2;

uvec2 pack_depths(vec2 range) {
    return uvec2(to_ordered(-range.x), to_ordered(range.y));
}

ReceiverDepths depths_over(uint slot) {
    return receiver_depths[address_of_slot(slot)];
}

// Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
void add_own_depths(uint address, uvec2 depths) {
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (depths[i] > receiver_depths[address].own[i]) atomicMax(receiver_depths[address].own[i], depths[i]);
    }
}

void add_depths(uint address, uvec2 depths) {
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (depths[i] > receiver_depths[address].all[i]) atomicMax(receiver_depths[address].all[i], depths[i]);
    }
}

bool is_sliced(uint slot) {
    return type_of_slot(slot) == kClipmapView && (views[view_of_address(address_of_slot(slot))].flags & kViewSoft) != 0;
}

// The depth, in texels, over which the sun's radius grows by a texel. Floats could not step through a greater one.
float depth_per_height(uint view) {
    return min(1 / lights[frame.clipmaps[clipmap_of_view(view)].light].size, 1e6);
}

// It follows from this frame's requests alone, so a cached page that has it holds just what a fresh one would.
// `reaches_down` asks for the casters next to the receivers too.
Slice wanted_slice(uint slot, bool reaches_down) {
    if (!is_sliced(slot)) return kAllDepths;
    const uint view = view_of_address(address_of_slot(slot));
    const ReceiverDepths depths = depths_over(slot);
    const float lowest = in_view(view, vec3(-from_ordered(depths.all.x))).z;
    const float highest = in_view(view, vec3(from_ordered(depths.all.y))).z;
    const float per_height = depth_per_height(view);
    // A power of two, so that its multiples are the same depths from any origin.
    const float step = min(power_of(exponent_of(kSliceStep * per_height)), kAnchorTexels);
    const bool is_low = reaches_down || depths.own.x == kKeepsLowCasters;
    const float floor_step = is_low ? step : 0.25 * step;
    const float least = lowest + (is_low ? -kFloorMargin : kFloorHeight * per_height);
    return Slice(floor(least / floor_step) * floor_step, ceil((highest + kCeilingHeight * per_height) / step) * step);
}

Slice slice_at_bias(uint slot, uint bias) {
    return wanted_slice(slot, has_bit(biases_receiving(requests[slot]), bias));
}

// A bit for each resolution bias at which the cache lacks the page, or has it with another slice.
uint biases_missing(uint slot) {
    const uint entry = page_table[slot];
    if (entry == 0) return ~0u;
    if (type_of_slot(slot) != kClipmapView) return 0;
    const uint receiving = biases_receiving(requests[slot]);
    const Slice cached = slice_of(entry);
    return (cached != wanted_slice(slot, true) ? receiving : 0) | (cached != wanted_slice(slot, false) ? ~receiving : 0);
}

#endif
