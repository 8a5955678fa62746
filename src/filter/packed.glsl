// A pixel's local lights in 128 bits, in the order of its tile's list: 8 bits each, or 4 in a tile with more than 16.
#ifndef GNOMON_FILTER_PACKED_GLSL
#define GNOMON_FILTER_PACKED_GLSL

const uint kPackedLights = 32;

uint packed_bits(uint count) {
    return count <= kPackedLights / 2 ? 8 : 4;
}

uvec4 pack_visibility(float visibility, uint count, uint rank) {
    const uint bits = packed_bits(count);
    const uint value = uint(visibility * ((1u << bits) - 1) + 0.5) << rank * bits % 32;
    return mix(uvec4(0), uvec4(value), equal(uvec4(rank * bits / 32), uvec4(0, 1, 2, 3)));
}

float unpack_visibility(uvec4 mask, uint count, uint rank) {
    const uint bits = packed_bits(count);
    return float(bitfieldExtract(mask[rank * bits / 32], int(rank * bits % 32), int(bits))) / ((1u << bits) - 1);
}

#endif
