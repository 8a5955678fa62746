// What C++ and the resolving shaders agree on.
#ifndef GNOMON_FILTER_RECORDS_H
#define GNOMON_FILTER_RECORDS_H

#include "frame/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uvec2 kResolveThreads = uvec2(16, 8);
const int kMaskBlock = 2; // pixels along a side, for each thread of resolve_mask

const int kCanopySpacing = 4; // in pixels

// After its samples, a canopy's buffer has a bit for each pixel that has to march: this many words for each workgroup.
const uint kMarchingWords = 16;

// What the casters that are far toward a soft sun do to the rays of one pixel. Heights are in world units.
struct CanopySample {
    uint blocked;            // as in Rays
    uint behind_and_visible; // the first as the top half of a float; the second, out of 65535, is the mean round here
    float base;              // casters above this are accounted for; negated if none under it blocks a ray
    float lowest;            // and none under this blocked a ray
};

// Resolving is specialised by the kind of light, plus this if it may be soft.
const uint kSoftVariant = 8;

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
