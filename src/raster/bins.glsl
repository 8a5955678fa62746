// Patches: the parts of large triangles that lie in one page each, set up at its middle and listed by page.
#ifndef GNOMON_RASTER_BINS_GLSL
#define GNOMON_RASTER_BINS_GLSL

#include "raster/lists.glsl"
#include "raster/triangle.glsl"

// A patch is four of these words, or six with an alpha test. xyz are the fields of a Shape, in the order below.
layout(set = kWorkSet, binding = kPatchesBinding, std430) buffer Patches {
    uvec4 patches[];
};
layout(set = kWorkSet, binding = kBinsBinding, std430) buffer Bins {
    uint bins[];
};

const uint kStepXWord = 0; // w: the next patch of the chain
const uint kStepYWord = 1; // w: the texels to visit, a byte for each side; and kAlphaTested
const uint kEdgesWord = 2;
const uint kDepthWord = 3; // w: the greatest depth
const uint kUWord = 4;     // w: the low half of the mesh's address
const uint kVWord = 5;     // w: the high half
const uint kAlphaTested = 1u << 31;

uint bin_of(uint target, bool second_phase) {
    return (2 * (target - 1) + uint(second_phase)) * kBinWords;
}

// Of texels in a page.
uint pack_rect(Rect rect) {
    return uint(rect.low.x | rect.low.y << 8 | rect.high.x << 16 | rect.high.y << 24);
}

Rect unpack_rect(uint word) {
    const ivec4 sides = ivec4(uvec4(word) >> uvec4(0, 8, 16, 24) & kPageTexels - 1);
    return Rect(sides.xy, sides.zw);
}

#endif
