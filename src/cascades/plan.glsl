// What fit_cascades starts from: the CPU's plan, and how far the camera has come since an earlier frame.
#ifndef GNOMON_CASCADES_PLAN_GLSL
#define GNOMON_CASCADES_PLAN_GLSL

#include "cascades/records.h"
#include "views/frame.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer PlanAt {
    CascadePlan it;
};

float travel_since(uint camera, vec3 eye_high, vec3 eye_low) {
    precise vec3 travel = (cameras[camera].eye_high.xyz - eye_high) + (cameras[camera].eye_low.xyz - eye_low);
    return length(travel);
}

#endif
