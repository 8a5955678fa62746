#version 460
// Makes a single-sampled depth buffer of a multisampled one, and finds its edges. Where a pixel shows one plane, its
// centre gets that plane's depth. At an edge it gets the first sample's plane, which only its neighbours use.
#define GNOMON_MULTISAMPLED
#include "views/edges.glsl"

layout(local_size_x = kTilePixels) in;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D centres;

// In pixels, at right angles to the plane. Grazing light magnifies it, so more would leave specks along a ball's
// facets.
const float kMostPlaneMiss = 0.025;

shared uint edges[kTileWords];

// The gentler side's, which beside an outline is the one on the same surface.
float slope_along(DepthBuffer depths, ivec2 pixel, float depth, ivec2 axis) {
    const ivec2 before = clamp_to_viewport(depths, pixel - axis);
    const ivec2 after = clamp_to_viewport(depths, pixel + axis);
    const vec2 steps = vec2(depth - depth_at(depths, before), depth_at(depths, after) - depth);
    return after == pixel || (before != pixel && abs(steps.x) < abs(steps.y)) ? steps.x : steps.y;
}

// Returns whether all its samples are on one plane.
bool find_centre(ivec2 pixel, out float centre) {
    const DepthBuffer depths = take_sample(params.depths, 0);
    const float first = depth_at(depths, pixel);
    const vec2 slope = first == kSkyDepth ? vec2(0)
                                          : vec2(slope_along(depths, pixel, first, ivec2(1, 0)),
                                                 slope_along(depths, pixel, first, ivec2(0, 1)));
    centre = first - dot(slope, sample_shift);
    float total_miss = 0;
    float worst_miss = 0;
    bool has_sky = first == kSkyDepth;
    for (own_sample = 1; own_sample < sample_count(); ++own_sample) {
        const float depth = depth_at(depths, pixel);
        const float miss = depth - (centre + dot(slope, shift_of_sample(own_sample)));
        total_miss += miss;
        worst_miss = max(worst_miss, abs(miss));
        has_sky = has_sky || depth == kSkyDepth;
    }
    if (centre * sign(first) <= 0) centre = first;
    if (has_sky) return first == kSkyDepth && worst_miss == 0;

    const float pixels_per_depth = length(point_derivative(depths, unproject(depths, pixel, first).position, 2));
    const float allowed =
        kMostPlaneMiss * length(vec3(slope, 1 / pixels_per_depth)) + 2 * depth_error_at(depths, first);
    if (worst_miss > allowed) return false;
    centre += total_miss / sample_count();
    return true;
}

void main() {
    const uint number = gl_LocalInvocationIndex;
    if (number < kTileWords) edges[number] = 0;
    barrier();
    const ivec2 pixel = pixel_of_number(number);
    if (!is_past_viewport(params.depths, pixel)) {
        float centre;
        if (!find_centre(pixel, centre)) atomicOr(edges[number / 32], 1u << (number % 32));
        imageStore(centres, pixel, vec4(centre + params.depths.far_depth));
    }
    barrier();
    if (number < kTileWords) own_edges().words[number] = int(edges[number]);
}
