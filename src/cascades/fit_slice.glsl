// Fits a square on the light's plane round a slice of the camera's frustum. A sphere's radius and a slice's diagonals
// do not change as the camera turns, so neither does the texel size of a square that is fitted to them.
// Valient, "Stable Rendering of Cascaded Shadow Maps", ShaderX6.
#ifndef GNOMON_CASCADES_FIT_SLICE_GLSL
#define GNOMON_CASCADES_FIT_SLICE_GLSL

#include "base/vectors.glsl"
#include "cascades/records.h"

// In light space: the four near ones, and then the four far ones.
const int kSliceCorners = 8;

struct Fit {
    vec2 centre;
    float width;
    float lowest; // depth of the slice
    float highest;
};

float longest_diagonal(vec3 corners[kSliceCorners]) {
    float longest = 0;
    for (int from = 0; from < kSliceCorners; ++from) {
        for (int to = 0; to < from; ++to) longest = max(longest, distance(corners[from], corners[to]));
    }
    return longest;
}

// The point on the slice's axis that is as far from a near corner as from a far one, or else the nearer end.
vec3 sphere_centre(vec3 corners[kSliceCorners]) {
    vec3 near_middle = vec3(0);
    vec3 far_middle = vec3(0);
    for (int i = 0; i < 4; ++i) {
        near_middle += 0.25 * corners[i];
        far_middle += 0.25 * corners[4 + i];
    }
    const float length = max(distance(near_middle, far_middle), 1e-30);
    const float near_radius = distance(corners[0], near_middle) / length;
    const float far_radius = distance(corners[4], far_middle) / length;
    const float along = 0.5 + 0.5 * (far_radius - near_radius) * (far_radius + near_radius);
    return mix(near_middle, far_middle, clamp(along, 0, 1));
}

// For every kind of fit but kFitCentred.
Fit fit_round(vec3 corners[kSliceCorners], uint kind) {
    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    for (int i = 0; i < kSliceCorners; ++i) {
        low = min(low, corners[i]);
        high = max(high, corners[i]);
    }
    Fit fit = Fit(0.5 * (low.xy + high.xy), 0, low.z, high.z);
    if (kind == kFitTight) {
        fit.width = largest(high.xy - low.xy);
    } else if (kind == kFitBox) {
        fit.width = longest_diagonal(corners);
    } else {
        const vec3 centre = sphere_centre(corners);
        for (int i = 0; i < kSliceCorners; ++i) fit.width = max(fit.width, 2 * distance(corners[i], centre));
        fit.centre = centre.xy;
    }
    return fit;
}

#endif
