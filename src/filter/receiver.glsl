// Recovers the plane of the surface at a pixel from the depth buffer, and how far to trust it. The bias follows from
// these, so nobody has to set one.
#ifndef GNOMON_FILTER_RECEIVER_GLSL
#define GNOMON_FILTER_RECEIVER_GLSL

#include "filter/surface.glsl"
#include "views/depth_buffer.glsl"

layout(set = kHostSet, binding = kNormalsBinding) uniform sampler2D normal_image;

// In pixels.
const float kFlatMiss = 0.005;
const float kSteepestGuess = 8; // depth per pixel that is believed without a second neighbour's support

struct Receiver {
    Surface surface; // its normal is toward the camera
    ivec2 pixel;
    ivec2 side; // which way, along x and y, the neighbours on the same surface are
};

bool has_normals(DepthBuffer depths) {
    return (depths.flags & kDepthsHaveNormals) != 0;
}

vec3 shading_normal(DepthBuffer depths, ivec2 pixel) {
    vec3 normal = texelFetch(normal_image, clamp_to_viewport(depths, pixel), 0).xyz;
    if ((depths.flags & kDepthsUnsignedNormals) != 0) normal = normal * 2 - 1;
    return normal * inversesqrt(max(dot(normal, normal), 1e-12));
}

struct DepthSlope {
    float change; // for each pixel
    float miss;   // by how much the neighbours' line passes the pixel's own depth
    int side;
};

// Depth is linear across a triangle on screen. So of the two sides of a pixel, the one whose next two depths point
// straight at the pixel's own is on the same triangle.
DepthSlope depth_slope(DepthBuffer depths, ivec2 pixel, float depth, ivec2 axis) {
    const int places[4] = {-2, -1, 1, 2};
    vec4 steps;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        steps[i] = depth_at(depths, clamp_to_viewport(depths, pixel + axis * places[i])) - depth;
    }
    const ivec2 before = (pixel - depths.viewport.xy) * axis;
    const ivec2 after = (depths.viewport.zw - pixel) * axis;
    const float off_screen_miss = 2; // more than any two depths differ
    const float miss_before = before.x + before.y < 2 ? off_screen_miss : abs(2 * steps[1] - steps[0]);
    const float miss_after = after.x + after.y < 2 ? off_screen_miss : abs(2 * steps[2] - steps[3]);
    // On a surface two pixels wide both sides miss, and the nearer neighbour is the one that is on it.
    const bool use_before = miss_before + 0.125 * abs(steps[1]) < miss_after + 0.125 * abs(steps[2]);
    return use_before ? DepthSlope(-steps[1], miss_before, -1) : DepthSlope(steps[2], miss_after, 1);
}

float depth_step_at(DepthBuffer depths, float depth) {
    return (depths.flags & kDepthsUnorm) != 0 ? depths.depth_step : depths.depth_step * abs(depth + depths.far_depth);
}

// How far a pixel's point may be from its surface, whichever way that faces.
float position_error(DepthBuffer depths, ivec2 pixel, float depth) {
    return distance(unproject(depths, pixel, depth + 3 * depth_step_at(depths, depth) / kLeastRoughFacing).position,
                    unproject(depths, pixel, depth).position);
}

// How a point moves with its pixel's x (0), its y (1) or its depth (2), in pixels.
vec3 point_derivative(DepthBuffer depths, vec3 point, int axis) {
    const vec4 column = depths.point_from_pixel[axis];
    return (column.xyz - point * column.w) * (1 / depths.pixel_scale);
}

Receiver find_receiver(DepthBuffer depths, ivec2 pixel, float depth) {
    const PixelPoint point = unproject(depths, pixel, depth);
    const vec3 right = point_derivative(depths, point.position, 0);
    const vec3 down = point_derivative(depths, point.position, 1);
    const vec3 deeper = point_derivative(depths, point.position, 2);
    const float pixels_per_depth = length(deeper);

    const float step = depth_step_at(depths, depth);
    const DepthSlope along_x = depth_slope(depths, pixel, depth, ivec2(1, 0));
    const DepthSlope along_y = depth_slope(depths, pixel, depth, ivec2(0, 1));
    vec2 slopes = vec2(along_x.change, along_y.change);
    const vec2 misses = max(vec2(along_x.miss, along_y.miss) - 4 * step, 0) * pixels_per_depth;

    // A steep slope that the next pixel does not bear out is a jump to another surface: this one is a wire or a leaf.
    const bvec2 jumps = greaterThan(min(misses * 2, abs(slopes) * pixels_per_depth), vec2(kSteepestGuess));
    slopes = mix(slopes, vec2(0), jumps);
    const vec3 normal = normalize(cross(right + deeper * slopes.x, down + deeper * slopes.y));

    const float facing = abs(dot(normal, deeper));
    const float quantisation = 3 * step * facing;
    const bool is_flat = !any(jumps) && largest(misses) * facing / pixels_per_depth + quantisation < kFlatMiss;
    Surface surface =
        Surface(point.position, point.pixel_size, (depths.flags & kDepthsMirrored) != 0 ? -normal : normal,
                (kLeastError + quantisation) * point.pixel_size, is_flat, any(jumps), 0,
                (depths.flags & kDepthsMarked) != 0, noise_at(pixel));
    if (!is_flat && has_normals(depths)) surface.normal = shading_normal(depths, pixel);
    return Receiver(surface, pixel, ivec2(along_x.side, along_y.side));
}

#endif
