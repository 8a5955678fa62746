// The sizes of variance maps, from the side of their cascades. A moment covers 2 x 2 depths, and each cascade has its
// mips one after another.
#ifndef GNOMON_MAPS_MOMENT_LAYOUT_H
#define GNOMON_MAPS_MOMENT_LAYOUT_H

#include "base/prelude.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kMomentBytes = 8;

// The last is still 64 moments wide, or the only one.
GNOMON_SHARED_FUNCTION int moment_mips(int depths) {
    int mips = 1;
    while (mips < 6 && depths >= (256 << (mips - 1))) ++mips;
    return mips;
}

// Every mip halves it exactly.
GNOMON_SHARED_FUNCTION int moment_side(int depths) {
    const int block = 1 << moment_mips(depths);
    return (depths + block - 1) / block * block / 2;
}

GNOMON_SHARED_FUNCTION uint first_moment(int side, int mip) {
    const uint last = uint((2 * side) >> mip);
    return (4 * uint(side * side) - last * last) / 3;
}

// Of one cascade's first `mips`.
GNOMON_SHARED_FUNCTION uint64_t moment_bytes(int depths, int mips) {
    return uint64_t(first_moment(moment_side(depths), mips)) * kMomentBytes;
}

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
