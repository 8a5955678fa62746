// Names for the bit tricks on integers and floats.
#ifndef GNOMON_BASE_BITS_GLSL
#define GNOMON_BASE_BITS_GLSL

#include "base/numbers.h"

bool has_bit(uint bits, uint number) {
    return ((bits >> number) & 1) != 0;
}

// `count` is under 32.
uint low_bits(uint count) {
    return (1u << count) - 1;
}

// The bits from `first` to `last`, which may reach past either end of the word as long as they overlap it.
uint bits_between(int first, int last) {
    return (~0u << max(first, 0)) & (~0u >> max(31 - last, 0));
}

uint lowest_bit(uint bits) {
    return bits & -bits;
}

uint without_lowest_bit(uint bits) {
    return bits & (bits - 1);
}

// Returns its number.
uint take_highest_bit(inout uint bits) {
    const uint number = findMSB(bits);
    bits ^= 1u << number;
    return number;
}

// The number of the set bit that has `n` others under it.
uint nth_bit(uint bits, uint n) {
    uint number = 0;
    [[unroll]] for (uint step = 16; step != 0; step /= 2) number +=
        bitCount(bits & low_bits(number + step)) <= n ? step : 0;
    return number;
}

// 0 for anything under 2.
int ceil_log2(int value) {
    return findMSB(max(value - 1, 0)) + 1;
}

// The exponent field of a float that is not negative, with its bias.
uint exponent_of(float value) {
    return floatBitsToUint(value) >> kFractionBits;
}

int floor_log2(float value) {
    return int(exponent_of(value)) - kExponentBias;
}

// The power of two that has this exponent field, and one over it.
float power_of(uint exponent) {
    return uintBitsToFloat(exponent << kFractionBits);
}

float inverse_power_of(uint exponent) {
    return power_of(2 * kExponentBias - exponent);
}

// Tests the exponent, since a compiler may assume that no float is a NaN.
bool is_finite(vec3 v) {
    const uint exponent_field = 0x7f800000u;
    return all(notEqual(floatBitsToUint(v) & exponent_field, uvec3(exponent_field)));
}

// These undo to_ordered().
float from_ordered(uint ordered) {
    return uintBitsToFloat(ordered ^ (uint(int(~ordered) >> 31) | 0x80000000u));
}

vec4 from_ordered(uvec4 ordered) {
    return uintBitsToFloat(ordered ^ (uvec4(ivec4(~ordered) >> 31) | 0x80000000u));
}

vec3 from_ordered(uvec3 ordered) {
    return from_ordered(ordered.xyzz).xyz;
}

uint pack_bytes(uvec4 bytes) {
    return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);
}

uvec4 unpack_bytes(uint word) {
    return (uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xff;
}

// From this up to twice as much, a float's fraction field counts in ones. The next two use that in place of
// conversions, which take a GPU as long as eight additions.
const float kWholeFloats = 1 << kFractionBits;

vec4 bytes_as_floats(uint word) {
    precise vec4 values = uintBitsToFloat(unpack_bytes(word) | floatBitsToUint(kWholeFloats)) - kWholeFloats;
    return values;
}

// Of values under half of that, either way.
vec2 small_as_floats(ivec2 values) {
    precise vec2 floats = intBitsToFloat(values + floatBitsToInt(1.5 * kWholeFloats)) - 1.5 * kWholeFloats;
    return floats;
}

// Of values from 0 to that.
uvec2 nearest_whole(vec2 values) {
    precise vec2 sums = values + kWholeFloats;
    return floatBitsToUint(sums) - floatBitsToUint(kWholeFloats);
}

#endif
