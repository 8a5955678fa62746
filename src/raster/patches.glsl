// Patches: the parts of large triangles that lie in one page each, set up at its middle and binned by page.
#ifndef GNOMON_RASTER_PATCHES_GLSL
#define GNOMON_RASTER_PATCHES_GLSL

#include "raster/lists.glsl"
#include "raster/setup.glsl"

layout(set = kWorkSet, binding = kPatchesBinding, std430) buffer Patches {
    uvec4 patches[];
};
layout(set = kWorkSet, binding = kBinsBinding, std430) buffer Bins {
    uint bins[];
};

// A patch is stored as words of 16 bytes, each with a field of its TriangleSetup and one number more. Only the
// functions here know which.
const uint kOpaquePatchWords = 4;
const uint kMostAlphaPatchWords = 3; // come after those, if it is alpha-tested
const uint kAlphaPatchWords = kAnyVertexAlpha ? kMostAlphaPatchWords : 2;
const uint kAlphaTestedBit = 1u << 31;

GNOMON_STATIC_ASSERT(kPageTexels <= 128 && kPageTexels <= 2 * kSetupReach); // its texels leave that bit free

struct Patch {
    TriangleSetup setup; // from the middle of the page
    Rect texels;         // to visit, in the page
    bool alpha_tested;
    uint style;
    uint next; // of its chain
};

uint patch_words(AlphaTest test) {
    return kOpaquePatchWords + (is_opaque(test) ? 0 : kAlphaPatchWords);
}

void store_patch(uint first_word, Patch stored, uint64_t mesh) {
    const TriangleSetup setup = stored.setup;
    const uint texels = pack_bytes(uvec4(stored.texels.low, stored.texels.high));
    patches[first_word] = uvec4(setup.step_x, stored.next);
    patches[first_word + 1] = uvec4(setup.step_y, texels | (stored.alpha_tested ? kAlphaTestedBit : 0));
    patches[first_word + 2] = uvec4(setup.edges, stored.style);
    patches[first_word + 3] = floatBitsToUint(vec4(setup.depth, setup.greatest_depth));
    if (!stored.alpha_tested) return;
    patches[first_word + 4] = uvec4(floatBitsToUint(setup.u), unpackUint2x32(mesh).x);
    patches[first_word + 5] = uvec4(floatBitsToUint(setup.v), unpackUint2x32(mesh).y);
    if (kAnyVertexAlpha) patches[first_word + 6] = uvec4(floatBitsToUint(setup.transparency), 0);
}

// Without its UVs.
Patch unpack_patch(uvec4 words[kOpaquePatchWords]) {
    Patch unpacked;
    unpacked.setup.step_x = ivec3(words[0].xyz);
    unpacked.setup.step_y = ivec3(words[1].xyz);
    unpacked.setup.edges = ivec3(words[2].xyz);
    unpacked.setup.depth = uintBitsToFloat(words[3].xyz);
    unpacked.setup.greatest_depth = uintBitsToFloat(words[3].w);
    const ivec4 sides = ivec4(unpack_bytes(words[1].w & ~kAlphaTestedBit));
    unpacked.texels = Rect(sides.xy, sides.zw);
    unpacked.alpha_tested = (words[1].w & kAlphaTestedBit) != 0;
    unpacked.style = words[2].w;
    unpacked.next = words[0].w;
    return unpacked;
}

// Adds the UVs and the transparency, and returns the mesh's address.
uint64_t unpack_alpha_words(uvec4 words[kMostAlphaPatchWords], inout TriangleSetup setup) {
    setup.u = uintBitsToFloat(words[0].xyz);
    setup.v = uintBitsToFloat(words[1].xyz);
    setup.transparency = uintBitsToFloat(words[2].xyz);
    return packUint2x32(uvec2(words[0].w, words[1].w));
}

// `texels` are in the page.
bool patch_may_cover(TriangleSetup setup, Rect texels) {
    return may_cover(setup, shifted(texels, ivec2(-kSetupReach)));
}

#endif
