// A pixel's local lights in 128 bits, in the order of its tile's list: 8 bits each, or 4 in a tile with more than 16.
#ifndef GNOMON_LOOKUP_LOCAL_MASK_GLSL
#define GNOMON_LOOKUP_LOCAL_MASK_GLSL

#include "base/bits.glsl"
#include "views/records.h"

// In place of a pixel's mask, it has a host's shader look each light up. If a real one matches, that costs only time.
const uvec4 kUnresolvedMask = uvec4(0x6d1c93a7u, 0x2be85f41u, 0xc7349ad2u, 0x85f1267bu);

uint packed_bits(uint count) {
    return count <= kPackedLights / 2 ? 8 : 4;
}

uvec4 pack_visibility(float visibility, uint count, uint rank) {
    const uint bits = packed_bits(count);
    const uint first_bit = rank * bits;
    const uint value = uint(visibility * low_bits(bits) + 0.5) << (first_bit % 32);
    return mix(uvec4(0), uvec4(value), equal(uvec4(first_bit / 32), uvec4(0, 1, 2, 3)));
}

float unpack_visibility(uvec4 mask, uint count, uint rank) {
    const uint bits = packed_bits(count);
    const uint first_bit = rank * bits;
    return float(bitfieldExtract(mask[first_bit / 32], int(first_bit % 32), int(bits))) / low_bits(bits);
}

#endif
