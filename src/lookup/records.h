// What C++ and the shaders that write masks and debug views agree on.
#ifndef GNOMON_LOOKUP_RECORDS_H
#define GNOMON_LOOKUP_RECORDS_H

#include "views/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uvec2 kResolveThreads = uvec2(16, 8);
const int kMaskBlock = 2; // pixels along a side, for each thread of resolve_mask

// For resolve_mask, and the passes round it that a soft sun has.
struct ResolveMaskParams {
    DepthBuffer depths;
    uint64_t samples;       // of the far blockers
    uint64_t marching_bits; // one for each pixel that has to march rays of its own
    uint camera;
    uint light;
};

struct ResolveLocalParams {
    DepthBuffer depths;
    uint camera;
};

// What the casters that are far toward a soft sun do to the rays of one pixel. Heights are in world units.
struct BlockerSample {
    uint blocked;            // as in Rays
    uint behind_and_visible; // the first as the top half of a float; the second, out of 65535, is the mean round here
    float base;              // casters above this are accounted for; negated if none under it blocks a ray
    float lowest;            // and none under this blocked a ray
};

const int kBlockerSpacing = 4; // in pixels

// Along a side: enough that every pixel lies between two.
GNOMON_SHARED_FUNCTION int lattice_samples(int pixels) {
    return (pixels - 1) / kBlockerSpacing + 2;
}

const uint kMarchingWords = 16; // for each workgroup of resolve_mask

GNOMON_SHARED_FUNCTION uint64_t marching_bytes(uint groups) {
    return uint64_t(groups) * kMarchingWords * 4;
}

// GnomonDebugView.
const uint kDebugMask = 0;
const uint kDebugLevels = 1;
const uint kDebugPages = 2;
const uint kDebugCache = 3;
const uint kDebugMaps = 4;
const uint kDebugOverdraw = 5;
const uint kDebugPositions = 6;
const uint kDebugBounds = 7;

struct DebugParams {
    DepthBuffer depths;
    uint camera;
    uint light;
    uint debug_view;
};

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
