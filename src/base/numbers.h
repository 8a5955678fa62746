// Arithmetic that C++ and GLSL share.
#ifndef GNOMON_BASE_NUMBERS_H
#define GNOMON_BASE_NUMBERS_H

#include "base/prelude.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// Of a float: the bits below its exponent field, and what that field holds for 1.
const uint kFractionBits = 23;
const int kExponentBias = 127;

GNOMON_SHARED_FUNCTION uint divide_up(uint value, uint divisor) {
    return (value + divisor - 1) / divisor;
}

// Maps floats to unsigned integers in the same order, for atomics. 0 is below every float.
GNOMON_SHARED_FUNCTION uint to_ordered(float value) {
    const uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000U);
}

#ifdef __cplusplus
constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

} // namespace gnomon
#endif

#endif
