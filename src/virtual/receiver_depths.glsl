// How low and how high, in light space, the receivers are that read each page of a soft sun; and what those of a face's
// page leave for the mips above it.
#ifndef GNOMON_VIRTUAL_RECEIVER_DEPTHS_GLSL
#define GNOMON_VIRTUAL_RECEIVER_DEPTHS_GLSL

#include "maps/page_table.glsl"
#include "virtual/records.h"

// By dense address. Each pair is as pack_depths() gives it, and the last pass to read one empties it. In one buffer
// they would allow only half as many cameras where buffers are limited to 128 MiB.
layout(set = kWorkSet, binding = kOwnDepthsBinding, std430) buffer OwnDepths {
    uvec2 own_depths[]; // of those that marked the page itself, and any that lower_floors_above() adds
};
layout(set = kWorkSet, binding = kAllDepthsBinding, std430) buffer AllDepths {
    uvec2 all_depths[]; // and of those under it as well
};

layout(set = kWorkSet, binding = kFaceReceiversBinding, std430) buffer FaceReceivers {
    uint face_receivers[][kHashedSlots];
};

// Only a soft sun's page has depths by address.
bool is_sliced(uint slot) {
    return type_of_slot(slot) == kClipmapView && (views[view_of_address(address_of_slot(slot))].flags & kViewSoft) != 0;
}

// So that a range is empty at zero, and grows by atomicMax().
uvec2 pack_depths(vec2 range) {
    return uvec2(to_ordered(-range.x), to_ordered(range.y));
}

vec2 unpack_depths(uvec2 depths) {
    return vec2(-from_ordered(depths.x), from_ordered(depths.y));
}

// Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
void add_own_depths(uint address, uvec2 depths) {
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (depths[i] > own_depths[address][i]) atomicMax(own_depths[address][i], depths[i]);
    }
}

void add_depths(uint address, uvec2 depths) {
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (depths[i] > all_depths[address][i]) atomicMax(all_depths[address][i], depths[i]);
    }
}

vec2 depths_over(uint slot) {
    return unpack_depths(all_depths[address_of_slot(slot)]);
}

// Depths over 0 are in the order of their bits.
void add_nearest(uint array, uint slot, uint bits) {
    if (bits > face_receivers[array][slot]) atomicMax(face_receivers[array][slot], bits);
}

// For kOwnCellsArray, a byte each.
uint pack_own_receivers(uint request, uvec2 cells) {
    const Rect texels = texels_round(cells);
    const ivec2 low = texels.low / kCellTexels;
    const ivec2 high = texels.high / kCellTexels;
    return pack_bytes(uvec4(bits_between(low.x, high.x), bits_between(low.y, high.y), request, 0));
}

uint own_request(uint slot) {
    return unpack_bytes(face_receivers[kOwnCellsArray][slot]).z;
}

// From the page's corner.
Rect own_texels(uint slot) {
    const uvec2 spans = unpack_bytes(face_receivers[kOwnCellsArray][slot]).xy;
    return Rect(findLSB(spans) * kCellTexels, findMSB(spans) * kCellTexels + kCellTexels - 1);
}

void forget_receiver_depths(uint slot) {
    own_depths[address_of_slot(slot)] = all_depths[address_of_slot(slot)] = uvec2(0);
}

#endif
