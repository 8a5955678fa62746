// The sizes of variance maps, from the side of their cascades.
#ifndef GNOMON_CASCADES_LAYOUT_H
#define GNOMON_CASCADES_LAYOUT_H

#include "gpu/shared.h"

#ifdef __cplusplus
#define GNOMON_SHARED_FUNCTION constexpr
namespace gnomon {
#else
#define GNOMON_SHARED_FUNCTION
#endif

// The last is still 64 moments wide, or the only one.
GNOMON_SHARED_FUNCTION int moment_mips(int depths) {
    int mips = 1;
    while (mips < 6 && depths >= 256 << (mips - 1)) ++mips;
    return mips;
}

// Every mip halves it exactly.
GNOMON_SHARED_FUNCTION int moment_side(int depths) {
    const int block = 1 << moment_mips(depths);
    return (depths + block - 1) / block * block / 2;
}

GNOMON_SHARED_FUNCTION uint first_moment(int side, int mip) {
    const uint last = uint(2 * side >> mip);
    return (4 * uint(side * side) - last * last) / 3;
}

#undef GNOMON_SHARED_FUNCTION
#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
