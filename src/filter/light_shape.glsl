// Where on a light a soft shadow's rays go. The rays are points of the unit square, and the shape maps them evenly onto
// itself, so the rest of the filter knows nothing of it.
#ifndef GNOMON_FILTER_LIGHT_SHAPE_GLSL
#define GNOMON_FILTER_LIGHT_SHAPE_GLSL

#include "base/prelude.h"

const int kRays = 32;
const int kBatchRays = 4; // are read together, so that their latencies overlap
const int kBatches = kRays / kBatchRays;

// As a map sees it from a receiver, and scaled to lie within a radius of 1.
struct LightShape {
    mat2 axes; // of an ellipse
};

const LightShape kRoundLight = LightShape(mat2(1));

// The rays are a rank-1 lattice, shifted by `noise`; so are those of the first one, two or four batches, in which case
// noise.y is to reach eight, four or two times as far. A batch's rays are a quarter apart each way. This is its first.
vec2 first_ray_of(int batch, vec2 noise) {
    const float golden_step = 13; // the odd number nearest kRays over the golden ratio squared
    const float row = bitfieldReverse(uint(batch)) >> (32 - findMSB(kBatches));
    return vec2(fract(noise.x + golden_step / kRays * row), (row + noise.y) / kRays);
}

// Where a batch's rays meet the light, or its rim. In the square, x is the angle and y the area.
mat4x2 points_on_light(LightShape shape, int batch, vec2 noise, bool on_rim) {
    const vec2 first = first_ray_of(batch, noise);
    const float angle = 6.2831853 * (first.x - 0.5);
    const vec2 along = shape.axes * vec2(cos(angle), sin(angle));
    const vec2 across = shape.axes * vec2(-sin(angle), cos(angle));
    const vec4 radii = on_rim ? vec4(1) : sqrt(first.y + vec4(0, 0.25, 0.5, 0.75));
    return mat4x2(along * radii.x, across * radii.y, -along * radii.z, -across * radii.w);
}

GNOMON_STATIC_ASSERT(kBatchRays == 4 && kRays == 32);

#endif
