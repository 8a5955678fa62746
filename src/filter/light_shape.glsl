// Where on a light a soft shadow's rays go. The rays are points of the unit square, and the shape maps them evenly onto
// itself, so the rest of the filter knows nothing of it.
#ifndef GNOMON_FILTER_LIGHT_SHAPE_GLSL
#define GNOMON_FILTER_LIGHT_SHAPE_GLSL

#include "base/prelude.h"

const int kRays = 32;
const int kBatchRays = 4; // are read together, so that their latencies overlap
const int kBatches = kRays / kBatchRays;

// The rays are a rank-1 lattice, shifted by `noise`; so are those of the first one, two or four batches, in which case
// noise.y is to reach eight, four or two times as far. A batch's rays are a quarter apart each way. This is its first.
vec2 first_ray_of(int batch, vec2 noise) {
    const float golden_step = 13; // the odd number nearest kRays over the golden ratio squared
    const float row = bitfieldReverse(uint(batch)) >> (32 - findMSB(kBatches));
    return vec2(fract(noise.x + golden_step / kRays * row), (row + noise.y) / kRays);
}

// Where a batch's rays meet a round light, or its rim. In the square, x is the angle and y the area.
mat4x2 points_on_disc(float radius, int batch, vec2 noise, bool on_rim) {
    const vec2 first = first_ray_of(batch, noise);
    const float angle = 6.2831853 * (first.x - 0.5);
    const vec2 along = radius * vec2(cos(angle), sin(angle));
    const vec2 across = vec2(-along.y, along.x);
    const vec4 radii = on_rim ? vec4(1) : sqrt(first.y + vec4(0, 0.25, 0.5, 0.75));
    return mat4x2(along * radii.x, across * radii.y, -along * radii.z, -across * radii.w);
}

// The same for a square that goes from -1 to 1.
mat4x2 points_on_square(int batch, vec2 noise) {
    const vec2 first = first_ray_of(batch, noise);
    const vec4 steps = vec4(0, 0.25, 0.5, 0.75);
    return transpose(mat2x4(2 * (first.y + steps) - 1, 2 * fract(first.x + steps) - 1));
}

// Ray n of a batch has bit n of its four, and the first batch has the highest that are in use.
uint with_batch(uint bits, bvec4 values) {
    return (bits << kBatchRays) | (values.x ? 1u : 0) | (values.y ? 2u : 0) | (values.z ? 4u : 0) | (values.w ? 8u : 0);
}

GNOMON_STATIC_ASSERT(kBatchRays == 4 && kRays == 32);

#endif
