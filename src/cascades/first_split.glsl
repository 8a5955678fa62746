// Splits that follow the casters alone leave the first cascade far too wide for what is near, if the scene is vast.
// Only the depth buffer says what near is. But a split that followed it would shimmer, so one that it has brought in is
// kept from frame to frame: it comes nearer only by a large step, and goes out again only once the camera has moved on.
#ifndef GNOMON_CASCADES_FIRST_SPLIT_GLSL
#define GNOMON_CASCADES_FIRST_SPLIT_GLSL

#include "cascades/records.h"
#include "views/depth_samples.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) buffer FirstSplitAt {
    FirstSplit it;
};

// The near receivers are one in this many, so that a post which goes by does not count.
const uint kNearShare = 16;

// The first cascade's end, in multiples of their distance: where it is put, and where it is left.
const float kIdealFirstEnd = 8;
const float kLeastFirstEnd = 4;
const float kGreatestFirstEnd = 16;

// Of samples, by the octaves that they are nearer than the planned end.
const int kOctaves = 32;
shared uint octave_counts[kOctaves];

// The whole workgroup calls it.
void count_samples(DepthBuffer depths, float planned_end) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread < kOctaves) octave_counts[thread] = 0;
    barrier();
    [[dont_unroll]] for (uint first = 0; first < kDepthSamples; first += kReadsTogether * kFitThreads) {
        [[unroll]] for (uint i = 0; i < kReadsTogether; ++i) {
            PixelPoint point;
            if (!sample_depths(depths, first + i * kFitThreads + thread, point)) continue;
            const int octave = floor_log2(planned_end) - floor_log2(length(point.position));
            atomicAdd(octave_counts[clamp(octave, 0, kOctaves - 1)], 1);
        }
    }
    barrier();
}

// The power of two under it. Where none is nearer than the planned end, that one's.
float distance_of_near_receivers(float planned_end) {
    uint total = 0;
    for (int octave = 0; octave < kOctaves; ++octave) total += octave_counts[octave];
    uint as_near = 0;
    int nearest = 0;
    for (int octave = kOctaves - 1; octave > 0; --octave) {
        as_near += octave_counts[octave];
        if (as_near * kNearShare > total) nearest = max(nearest, octave);
    }
    return power_of(exponent_of(planned_end) - nearest);
}

// For one thread, after count_samples(). Returns where the first cascade ends.
float update_first_split(FirstSplitAt kept, uint camera, float planned_end) {
    const float near = distance_of_near_receivers(planned_end);
    const vec3 eye_high = cameras[camera].eye_high.xyz;
    const vec3 eye_low = cameras[camera].eye_low.xyz;
    precise vec3 travel = (eye_high - kept.it.eye_high) + (eye_low - kept.it.eye_low);

    float end = kept.it.end != 0 ? min(kept.it.end, planned_end) : planned_end;
    if (end < kLeastFirstEnd * near) {
        if (length(travel) < end) return end;
        end = planned_end;
    }
    if (end > kGreatestFirstEnd * near) end = kIdealFirstEnd * near;
    kept.it = FirstSplit(eye_high, end < planned_end ? end : 0, eye_low, 0);
    return end;
}

#endif
