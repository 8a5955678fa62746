// Cascades, as the shaders that fit and filter them see them.
#ifndef GNOMON_CASCADES_RECORDS_H
#define GNOMON_CASCADES_RECORDS_H

#include "views/caster_records.h"
#include "views/receivers.h"
#include "views/view.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kFitSphere = 0;
const uint kFitBox = 1;
const uint kFitCentred = 2;
const uint kFitTight = 3;

// Shadows fade out over the last one of this many parts of their range.
const int kFadeParts = 10;

// Who decides where cascades end.
const uint kSplitByPlan = 0;
const uint kSplitByPlanOrNearer = 1;  // see first_split.glsl
const uint kSplitPixelsUniformly = 2; // between the nearest pixel and the furthest
const uint kSplitPixelsLogarithmically = 3;

struct FirstSplit {
    vec3 eye_high; // where the camera last had a use for it
    float end;     // of the first cascade; 0: as planned
    vec3 eye_low;
    uint unused;
};

// See extension.glsl.
struct Extension {
    vec3 eye_high; // as above
    float before;  // the planned start
    vec3 eye_low;
    float past; // the planned end
};

// All that a set keeps from frame to frame. It starts as zeros.
struct KeptSplits {
    FirstSplit first;
    Extension extension;
};

const float kWidestRatio = 1024; // of a range's end to its start, for logarithmic splits

// What the CPU works out in doubles. Points are in light space.
struct CascadePlan {
    vec4 origins[4]; // the frustum's edge at distance t along the camera's axis is at origin + t * ray
    vec4 rays[4];
    vec4 caster_area; // across the light: the least x and y, and the greatest
    float ends[kMaxCascades];
    float caster_start; // as the splits measure it
    float caster_end;
    uint follows_casters; // the host has set no distance
    uint first_moment_strip;
    float near;  // where the first slice starts
    float start; // where its shadows are likely to
    uint splits;
    float blend;
    uint64_t kept;
    uint first_view;
    uint count;
    int side;
    uint fit;
    uint flags; // as in CascadeSet, like the next two
    float bleed_clamp;
    float highest_caster;
    int snap;     // the texels that a window moves by at once
    float margin; // round a slice, in texels
    float blur;   // in texels of the first cascade
    uvec3 unused;
    uint camera;
    Anchor anchors[kPlannedAnchors]; // of consecutive exponents
};

struct WidenCascadesParams {
    NarrowPlan plan;
    float near; // the camera's planes, along its axis
    float far;
    float distance; // as the host gave it
    float log_share;
    uint perspective;
    uint manual_count; // of the ends that the host gave
};

struct MeasureDepthsParams {
    DepthBuffer depths; // gives points in the sun's light space
    uint camera;
    uint light;
    uint set;
    uint centred; // distances are straight from the eye, not along its axis
};

const uvec2 kMeasureThreads = uvec2(16, 16);
const int kMeasureBlock = 4; // pixels along a side, for each thread

struct FitCascadesParams {
    DepthBuffer depths; // as above
    uint64_t plan;
    uint light;
    uint set;
};

const uint kFitThreads = 256;

const uvec2 kMomentThreads = uvec2(32, 8);

struct MomentParams {
    uint set;
    int mip; // to write
};

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
