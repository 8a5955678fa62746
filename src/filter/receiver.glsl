// Recovers the plane of the surface at a pixel from the depth buffer, and how far to trust it. The bias follows from
// these, so nobody has to set one.
#ifndef GNOMON_FILTER_RECEIVER_GLSL
#define GNOMON_FILTER_RECEIVER_GLSL

#include "virtual/clipmap.glsl"

// In pixels.
const float kLeastError = 0.015; // the host's rasteriser snaps vertices too
const float kFlatMiss = 0.005;
const float kSteepestGuess = 8; // depth per pixel that is believed without a second neighbour's support

// All in light space and world units.
struct Receiver {
    vec3 position;
    float w;      // clip-space
    vec3 normal;  // of the triangle, toward the camera, unit length
    float error;  // how far the true surface may be from that plane, nearby
    bool is_flat; // the neighbours agree on the plane
    ivec2 side;   // which way, along x and y, the neighbours on the same surface are
};

// Depth is linear across a triangle on screen. So of the two sides of a pixel, the one whose next two depths point
// straight at the pixel's own is on the same triangle. Returns the change per pixel, and by how much it missed.
vec2 depth_slope(ivec2 pixel, float depth, ivec2 axis, out int side) {
    vec4 steps;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 neighbour = pixel + axis * (i < 2 ? i - 2 : i - 1);
        steps[i] = depth_at(clamp(neighbour, camera.viewport.xy, camera.viewport.zw)) - depth;
    }
    const ivec2 before = (pixel - camera.viewport.xy) * axis;
    const ivec2 after = (camera.viewport.zw - pixel) * axis;
    const float miss_before = before.x + before.y < 2 ? 2 : abs(2 * steps[1] - steps[0]);
    const float miss_after = after.x + after.y < 2 ? 2 : abs(2 * steps[2] - steps[3]);
    // On a surface two pixels wide both sides miss, and the nearer neighbour is the one that is on it.
    const bool use_before = miss_before + 0.125 * abs(steps[1]) < miss_after + 0.125 * abs(steps[2]);
    side = use_before ? -1 : 1;
    return use_before ? vec2(-steps[1], miss_before) : vec2(steps[2], miss_after);
}

Receiver find_receiver(ivec2 pixel, float depth) {
    Receiver receiver;
    const vec4 point = unproject(pixel, depth);
    receiver.position = point.xyz;
    receiver.w = point.w;

    // How the point moves with x, y and depth, in pixels.
    const mat4 m = camera.light_from_pixel;
    const float per_pixel = 1 / camera.pixel_scale;
    const vec3 right = (m[0].xyz - point.xyz * m[0].w) * per_pixel;
    const vec3 down = (m[1].xyz - point.xyz * m[1].w) * per_pixel;
    const vec3 deeper = (m[2].xyz - point.xyz * m[2].w) * per_pixel;
    const float pixels_per_depth = length(deeper);

    const float step =
        (camera.flags & kCameraUnormDepth) != 0 ? camera.depth_step : camera.depth_step * abs(depth + camera.far_depth);
    const vec2 along_x = depth_slope(pixel, depth, ivec2(1, 0), receiver.side.x);
    const vec2 along_y = depth_slope(pixel, depth, ivec2(0, 1), receiver.side.y);
    vec2 slopes = vec2(along_x.x, along_y.x);
    const vec2 misses = max(vec2(along_x.y, along_y.y) - 4 * step, 0) * pixels_per_depth;

    // A steep slope that the next pixel does not bear out is a jump to another surface: this one is a wire or a leaf.
    const bvec2 jumps = greaterThan(min(misses * 2, abs(slopes) * pixels_per_depth), vec2(kSteepestGuess));
    slopes = mix(slopes, vec2(0), jumps);
    const vec3 normal = normalize(cross(right + deeper * slopes.x, down + deeper * slopes.y));
    receiver.normal = (camera.flags & kCameraMirrored) != 0 ? -normal : normal;

    const float facing = abs(dot(normal, deeper));
    const float quantisation = 3 * step * facing;
    receiver.error = (kLeastError + quantisation) * point.w * camera.pixel_scale;
    receiver.is_flat = !any(jumps) && largest(misses) * facing / pixels_per_depth + quantisation < kFlatMiss;
    return receiver;
}

#endif
