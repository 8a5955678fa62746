// The sizes of variance maps, from the side of their cascades. A moment covers 2 x 2 depths, and takes two texels of a
// row in the cascades' own image. Past the depths, its layers are cut into strips: two hold a cascade's first mip, and
// one the rest, side by side.
#ifndef GNOMON_MAPS_MOMENT_LAYOUT_H
#define GNOMON_MAPS_MOMENT_LAYOUT_H

#include "base/numbers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kLayerStrips = 4;
const uint kMomentStrips = 3;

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

GNOMON_SHARED_FUNCTION uint least_side_for_moments(int depths) {
    return divide_up(uint(2 * moment_side(depths)), kLayerStrips) * kLayerStrips;
}

GNOMON_SHARED_FUNCTION uint moment_layers(uint cascades) {
    return divide_up(cascades * kMomentStrips, kLayerStrips);
}

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
