// A map places a caster's edge to within a texel. Where the light is nearly behind the eye, that shows: the shadow is
// hidden behind its caster, and its blur is not. But there the depth buffer holds the same edge, pixel for pixel.
#ifndef GNOMON_FILTER_SIGHT_LINES_GLSL
#define GNOMON_FILTER_SIGHT_LINES_GLSL

#include "filter/receiver.glsl"

// A cosine. Further from the eye, the doubt in a caster's distance would move it across the screen.
const float kLeastAlignment = 0.98;

const float kLeastSeenShare = 0.9; // of the four pixels round the point
const float kMostPlaceError = 0.1; // in pixels

// Where the marked camera sees an offset, in pixels; far off if it is behind.
vec2 place_on_screen(uint camera, vec3 offset) {
    const vec4 point = vec4(offset, 1);
    const float w = dot(cameras[camera].rows[2], point);
    return w > 0 ? vec2(dot(cameras[camera].rows[0], point), dot(cameras[camera].rows[1], point)) / w : vec2(-kHuge);
}

// Whether the camera sees past the point that is `distance` from a receiver `toward` the light: no caster is there.
bool is_seen_past(DepthBuffer depths, uint camera, Receiver receiver, vec3 toward, float distance) {
    if (dot(toward, unpack_direction(receiver.surface.sight.toward_eye)) < kLeastAlignment) return false;
    const vec3 point = receiver.surface.offset + toward * distance;
    // The depth buffer may be another view's.
    if (largest(abs(place_on_screen(camera, receiver.surface.offset) - receiver.pixel)) > kMostPlaceError) return false;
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
