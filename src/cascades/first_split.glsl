// Splits that follow the casters alone leave the first cascade far too wide for what is near, if the scene is vast.
// Only the depth buffer says what near is. But a split that followed it would shimmer, so one that it has brought in is
// kept from frame to frame: it comes nearer only by a large step, and goes out again only once the camera has moved on.
#ifndef GNOMON_CASCADES_FIRST_SPLIT_GLSL
#define GNOMON_CASCADES_FIRST_SPLIT_GLSL

#include "cascades/plan.glsl"

// The near receivers are one in this many, so that a post which goes by does not count.
const uint kNearShare = 16;

// The first cascade's end, in multiples of their distance: where it is put, and where it is left.
const float kIdealFirstEnd = 8;
const float kLeastFirstEnd = 4;
const float kGreatestFirstEnd = 16;

// Of samples, by the octaves that they are nearer than the planned end.
const int kOctaves = 32;
shared uint octave_counts[kOctaves];

void count_sample(vec3 point, float planned_end) {
    const int octave = floor_log2(planned_end) - floor_log2(length(point));
    atomicAdd(octave_counts[clamp(octave, 0, kOctaves - 1)], 1);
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

// For one thread, after all samples. Returns where the first cascade ends.
float update_first_split(inout FirstSplit kept, uint camera, float planned_end) {
    const float near = distance_of_near_receivers(planned_end);
    float end = kept.end != 0 ? min(kept.end, planned_end) : planned_end;
    if (end < kLeastFirstEnd * near) {
        if (travel_since(camera, kept.eye_high, kept.eye_low) < end) return end;
        end = planned_end;
    }
    if (end > kGreatestFirstEnd * near) end = kIdealFirstEnd * near;
    kept = FirstSplit(cameras[camera].eye_high.xyz, end < planned_end ? end : 0, cameras[camera].eye_low.xyz, 0);
    return end;
}

#endif
