// Cascades, as the shaders that fit and filter them see them.
#ifndef GNOMON_CASCADES_RECORDS_H
#define GNOMON_CASCADES_RECORDS_H

#include "raster/views.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kFitSphere = 0;
const uint kFitBox = 1;
const uint kFitCentred = 2;
const uint kFitTight = 3;

// What the CPU works out in doubles. Light space here is turned but not scaled, and has the camera at its origin.
struct CascadePlan {
    vec4 origins[4]; // the frustum's edge at distance t along the camera's axis is at origin + t * ray
    vec4 rays[4];
    float ends[kMaxCascades]; // unless the depth buffer decides
    float near;               // where the first slice starts
    float start;              // where its shadows are likely to
    float log_share;          // of the splits, if the depth buffer decides; otherwise negative
    float blend;
    uint64_t moments;
    uint first_layer;
    uint count;
    int side;
    uint fit;
    uint flags; // as in CascadeSet, like the next two
    float bleed_clamp;
    float top;
    int snap;     // texels
    float margin; // round a slice, in texels
    uint unused;
    Anchor levels[kPlannedLevels]; // consecutive
};

const uvec2 kMomentThreads = uvec2(32, 8);
const uvec2 kMeasureThreads = uvec2(16, 16);
const int kMeasureBlock = 4; // pixels along a side, for each thread

struct MomentParams {
    uint64_t scratch; // room for one cascade's first mip
    uint set;
    uint first_cascade; // layers of workgroups take the later ones
    float blur;
    int mip;  // to write
    int axis; // to blur along
    uint unused;
};

#ifdef __cplusplus
static_assert(sizeof(CascadePlan) % 16 == 0 && offsetof(CascadePlan, levels) == 224);
} // namespace gnomon
#endif

#endif
