// A map places a caster's edge to within a texel. Where the light is nearly behind the eye, that shows: the shadow is
// hidden behind its caster, and its blur is not. But there the depth buffer holds the same edge, pixel for pixel.
#ifndef GNOMON_FILTER_SIGHT_LINES_GLSL
#define GNOMON_FILTER_SIGHT_LINES_GLSL

#include "filter/receiver.glsl"

// A cosine. Further from the eye, the doubt in a caster's distance would move it across the screen.
const float kLeastAlignment = 0.98;

const float kLeastSeenShare = 0.9;

bool is_behind_eye(Receiver receiver, vec3 toward_light) {
    return dot(toward_light, unpack_direction(receiver.surface.sight.toward_eye)) > kLeastAlignment;
}

// Whether the camera sees past the point that is `distance` from a receiver `toward` the light: no caster is there.
bool is_seen_past(DepthBuffer depths, Receiver receiver, vec3 toward, float distance) {
    const Surface surface = receiver.surface;

    // The step to that point, in pixels and in depth.
    const mat4 m = depths.point_from_pixel;
    const vec3 deeper = point_derivative(depths, surface.offset, 2);
    const vec3 direction = inverse(mat3(point_derivative(depths, surface.offset, 0),
                                        point_derivative(depths, surface.offset, 1), deeper)) *
                           toward;
    const float nearness = 1 - distance * dot(vec3(m[0].w, m[1].w, m[2].w), direction) / depths.pixel_scale;
    const vec3 step = direction * (distance / (surface.pixel_size * nearness));
    const vec2 place = receiver.pixel + step.xy;
    if (!(nearness > 0) ||
        any(greaterThan(abs(clamp(place, depths.viewport.xy, depths.viewport.zw) - place), vec2(0.5))))
        return false;

    const float furthest = abs(depth_at(depths, receiver.pixel) + step.z) - 1 / length(deeper);
    float share = 0;
    [[dont_unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 pixel = ivec2(floor(place)) + place_in_quad(i);
        const vec2 weights = 1 - abs(pixel - place);
        if (abs(depth_at(depths, clamp_to_viewport(depths, pixel))) < furthest) share += weights.x * weights.y;
    }
    return share > kLeastSeenShare;
}

#endif
