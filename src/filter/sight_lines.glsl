// A map places a caster's edge to within a texel. Where the light is nearly behind the eye, that shows: the shadow is
// hidden behind its caster, and its blur is not. But there the depth buffer holds the same edge, pixel for pixel.
#ifndef GNOMON_FILTER_SIGHT_LINES_GLSL
#define GNOMON_FILTER_SIGHT_LINES_GLSL

#include "views/depth_buffer.glsl"

// A cosine. Further from the eye, the doubt in a caster's distance would move it across the screen.
const float kLeastAlignment = 0.98;

const float kLeastSeenShare = 0.9; // of the four pixels round the point
const float kMostPlaceError = 0.1; // in pixels

// Where the marked camera sees an offset, in pixels; far off if it is behind.
vec2 place_on_screen(uint camera, vec3 offset) {
    const vec4 point = vec4(offset, 1);
    const float w = dot(cameras[camera].rows[2], point);
    return w > 0 ? vec2(dot(cameras[camera].rows[0], point), dot(cameras[camera].rows[1], point)) / w - sample_shift
                 : vec2(-kHuge);
}

// Whether the camera sees past the point that is `distance` from a pixel's toward a light, so that no caster is there.
// It finds the pixel's point again, which is cheaper than keeping it while every look-up runs.
bool is_seen_past(DepthBuffer depths, uint light_kind, uint camera, uint light, ivec2 own_pixel, float distance) {
    const float own_depth = depth_at(depths, clamp_to_viewport(depths, own_pixel));
    const vec3 own = unproject(depths, own_pixel, own_depth).position;
    const vec3 toward = toward_light(light_kind, camera, light, own);
    if (dot(toward, direction_to_eye(depths, own, own_depth)) < kLeastAlignment) return false;
    // The depth buffer may be another view's.
    if (largest(abs(place_on_screen(camera, own) - own_pixel)) > kMostPlaceError) return false;

    const vec3 point = own + toward * distance;
    const vec2 place = place_on_screen(camera, point);
    if (largest(abs(clamp(place, depths.viewport.xy, depths.viewport.zw) - place)) > 0.5) return false;

    const Rect pixels = Rect(ivec2(floor(place)), ivec2(ceil(place)));
    float share = 0;
    [[dont_unroll]] for (ivec2 pixel = pixels.low; pixel.y <= pixels.high.y; pixel = next_in(pixels, pixel)) {
        const float depth = depth_at(depths, clamp_to_viewport(depths, pixel));
        const PixelPoint seen = unproject(depths, pixel, depth);
        const vec2 weights = 1 - abs(pixel - place);
        if (depth == kSkyDepth || dot(seen.position - point, cameras[camera].axis.xyz) > seen.pixel_size)
            share += weights.x * weights.y;
    }
    return share > kLeastSeenShare;
}

#endif
