// Recovers the plane of the surface at a pixel from the depth buffer, and how far to trust it. The bias follows from
// these, so nobody has to set one.
#ifndef GNOMON_FILTER_RECEIVER_GLSL
#define GNOMON_FILTER_RECEIVER_GLSL

#include "filter/surface.glsl"
#include "frame/depth_buffer.glsl"

layout(set = kHostSet, binding = kNormalsBinding) uniform sampler2D normal_buffer;

// In pixels.
const float kLeastError = 0.015; // the host's rasteriser snaps vertices too
const float kFlatMiss = 0.005;
const float kSteepestGuess = 8; // depth per pixel that is believed without a second neighbour's support

struct Receiver {
    Surface surface; // its normal is toward the camera
    ivec2 pixel;
    ivec2 side; // which way, along x and y, the neighbours on the same surface are
};

vec3 shading_normal(ivec2 pixel) {
    vec3 normal = texelFetch(normal_buffer, clamp(pixel, camera.viewport.xy, camera.viewport.zw), 0).xyz;
    if ((camera.flags & kCameraUnsignedNormals) != 0) normal = normal * 2 - 1;
    return normal * inversesqrt(max(dot(normal, normal), 1e-12));
}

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

float depth_step_at(float depth) {
    return (camera.flags & kCameraUnormDepth) != 0 ? camera.depth_step
                                                   : camera.depth_step * abs(depth + camera.far_depth);
}

// How far a pixel's point may be from its surface, whichever way that faces.
float depth_doubt(ivec2 pixel, float depth) {
    return distance(unproject(pixel, depth + 3 * depth_step_at(depth) / kLeastRoughFacing).xyz,
                    unproject(pixel, depth).xyz);
}

Receiver find_receiver(ivec2 pixel, float depth) {
    Receiver receiver;
    const vec4 point = unproject(pixel, depth);
    receiver.pixel = pixel;

    // How the point moves with x, y and depth, in pixels.
    const mat4 m = camera.point_from_pixel;
    const float per_pixel = 1 / camera.pixel_scale;
    const vec3 right = (m[0].xyz - point.xyz * m[0].w) * per_pixel;
    const vec3 down = (m[1].xyz - point.xyz * m[1].w) * per_pixel;
    const vec3 deeper = (m[2].xyz - point.xyz * m[2].w) * per_pixel;
    const float pixels_per_depth = length(deeper);

    const float step = depth_step_at(depth);
    const vec2 along_x = depth_slope(pixel, depth, ivec2(1, 0), receiver.side.x);
    const vec2 along_y = depth_slope(pixel, depth, ivec2(0, 1), receiver.side.y);
    vec2 slopes = vec2(along_x.x, along_y.x);
    const vec2 misses = max(vec2(along_x.y, along_y.y) - 4 * step, 0) * pixels_per_depth;

    // A steep slope that the next pixel does not bear out is a jump to another surface: this one is a wire or a leaf.
    const bvec2 jumps = greaterThan(min(misses * 2, abs(slopes) * pixels_per_depth), vec2(kSteepestGuess));
    slopes = mix(slopes, vec2(0), jumps);
    const vec3 normal = normalize(cross(right + deeper * slopes.x, down + deeper * slopes.y));

    const float facing = abs(dot(normal, deeper));
    const float quantisation = 3 * step * facing;
    const bool is_flat = !any(jumps) && largest(misses) * facing / pixels_per_depth + quantisation < kFlatMiss;
    receiver.surface = Surface(point.xyz, point.w, (camera.flags & kCameraMirrored) != 0 ? -normal : normal,
                               (kLeastError + quantisation) * point.w, is_flat, 0,
                               (camera.flags & kCameraMarkedAll) != 0, noise_at(pixel), kNoCanopy);
    if (!is_flat && (camera.flags & kCameraHasNormals) != 0) receiver.surface.normal = shading_normal(pixel);
    return receiver;
}

const float kFacetAngle = 0.6; // radians: a sphere of 12 segments, with a little to spare

// Pixels over which normals are compared, since neighbours' may differ by less than their format can tell.
const int kTurnBaseline = 4;
const float kLeastTurn = 1e-5; // equal normals need not be 0 apart, since a GPU fuses normalising with subtracting

float greatest_allowance(float pixel_size) {
    return kFacetAngle * (camera.viewport.w - camera.viewport.y + 1) * pixel_size;
}

// Whether the next function could return anything but 0, from the shading normals alone.
bool may_need_allowance(ivec2 pixel, vec3 toward) {
    if ((camera.flags & kCameraHasNormals) == 0) return false;
    const vec3 normal = shading_normal(pixel);
    if (dot(normal, toward) <= 0 || dot(normal, toward) > kFacetAngle) return false;
    return shading_normal(pixel + ivec2(kTurnBaseline, 0)) != normal ||
           shading_normal(pixel + ivec2(0, kTurnBaseline)) != normal;
}

// A facet that has turned from the light while its shading normals have not is shadowed by the facet before it, and
// shows as a step in the terminator. Returns how far along the light to ignore casters so that it does not: about a
// facet's length, judged by how fast the shading normals turn. 0 where that does not apply.
float terminator_allowance(Receiver receiver, vec3 toward) {
    const float facing = dot(receiver.surface.normal, toward);
    if ((camera.flags & kCameraHasNormals) == 0 || facing > 4 * kLeastFacing || facing < -kFacetAngle) return 0;
    const vec3 normal = shading_normal(receiver.pixel);
    if (dot(normal, toward) <= max(facing + kLeastFacing, 0)) return 0;

    float radius = 0;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        ivec2 other = receiver.pixel;
        other[axis] += kTurnBaseline * receiver.side[axis];
        other = clamp(other, camera.viewport.xy, camera.viewport.zw);
        const float depth = depth_at(other);
        const float turn = distance(shading_normal(other), normal);
        if (depth == 0 || turn < kLeastTurn) continue;
        const float estimate = distance(unproject(other, depth).xyz, receiver.surface.offset) / turn;
        radius = radius == 0 ? estimate : min(radius, estimate);
    }
    return min(kFacetAngle * radius, greatest_allowance(receiver.surface.pixel));
}

#endif
