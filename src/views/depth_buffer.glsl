// From a pixel of the host's depth buffer to a point. Marking and resolving share this, and so agree.
#ifndef GNOMON_VIEWS_DEPTH_BUFFER_GLSL
#define GNOMON_VIEWS_DEPTH_BUFFER_GLSL

#include "views/frame.glsl"
#include "views/receivers.h"

// One sample of each pixel makes a depth buffer like any other, only shifted. A shader that reads those defines this.
#ifdef GNOMON_MULTISAMPLED
layout(set = kHostSet, binding = kDepthBinding) uniform sampler2DMS depth_image;
int own_sample;
vec2 sample_shift; // from the pixel's centre
#else
layout(set = kHostSet, binding = kDepthBinding) uniform sampler2D depth_image;
const int own_sample = 0;
const vec2 sample_shift = vec2(0);
#endif

// As depth_at() gives it.
const float kSkyDepth = 0;

struct PixelPoint {
    vec3 position;
    float pixel_size; // in world units, there
};

// The least and the greatest of each number, over some points.
struct PointBounds {
    PixelPoint low;
    PixelPoint high;
};

const PointBounds kNoPoints = PointBounds(PixelPoint(vec3(kHuge), kHuge), PixelPoint(vec3(-kHuge), -kHuge));

Rect viewport_of(DepthBuffer depths) {
    return Rect(depths.viewport.xy, depths.viewport.zw);
}

// `place` counts from the viewport's corner. One that is past its end gets the last pixel.
ivec2 pixel_at(DepthBuffer depths, ivec2 place) {
    return min(depths.viewport.xy + place, depths.viewport.zw);
}

ivec2 clamp_to_viewport(DepthBuffer depths, ivec2 pixel) {
    return clamp(pixel, depths.viewport.xy, depths.viewport.zw);
}

bool is_past_viewport(DepthBuffer depths, ivec2 pixel) {
    return any(greaterThan(pixel, depths.viewport.zw));
}

// Relative to the far end. Taking that off first keeps what precision a depth near 1 has.
float depth_at(DepthBuffer depths, ivec2 pixel) {
    return texelFetch(depth_image, pixel, own_sample).r - depths.far_depth;
}

PixelPoint unproject(DepthBuffer depths, ivec2 pixel, float depth) {
    const mat4 m = depths.point_from_pixel;
    precise vec4 point = m[2] * depth + (m[0] * pixel.x + (m[1] * pixel.y + m[3]));
    precise vec4 divided = vec4(point.xyz, depths.pixel_scale) * (1 / point.w);
    return PixelPoint(divided.xyz, divided.w);
}

// How far a depth may be from its surface's: a UNORM format rounds it, after a few roundings in floats.
float depth_error_at(DepthBuffer depths, float depth) {
    const float float_roundings = 2.5;
    const float last_bit = power_of(max(exponent_of(abs(depth + depths.far_depth)), kFractionBits) - kFractionBits);
    return float_roundings * last_bit + 0.5 * max(depths.depth_step, last_bit);
}

// How a point moves with its pixel's x (0), its y (1) or its depth (2), in pixels.
vec3 point_derivative(DepthBuffer depths, vec3 point, int axis) {
    const vec4 column = depths.point_from_pixel[axis];
    return (column.xyz - point * column.w) * (1 / depths.pixel_scale);
}

// Of a surface whose depth changes by `slope` for each pixel: unit length, and toward the camera.
vec3 normal_from_slope(DepthBuffer depths, vec3 point, vec2 slope) {
    const vec3 deeper = point_derivative(depths, point, 2);
    const vec3 normal = normalize(cross(point_derivative(depths, point, 0) + deeper * slope.x,
                                        point_derivative(depths, point, 1) + deeper * slope.y));
    return (depths.flags & kDepthsMirrored) != 0 ? -normal : normal;
}

// `depth` is that of any pixel which is not sky.
vec3 direction_to_eye(DepthBuffer depths, vec3 point, float depth) {
    return normalize(point_derivative(depths, point, 2)) * sign(depth);
}

void add_point(inout PointBounds bounds, PixelPoint point) {
    bounds.low = PixelPoint(min(bounds.low.position, point.position), min(bounds.low.pixel_size, point.pixel_size));
    bounds.high = PixelPoint(max(bounds.high.position, point.position), max(bounds.high.pixel_size, point.pixel_size));
}

bool is_empty(PointBounds bounds) {
    return bounds.low.position.x > bounds.high.position.x;
}

vec3 centre_of(PointBounds bounds) {
    return 0.5 * (bounds.low.position + bounds.high.position);
}

float radius_of(PointBounds bounds) {
    return 0.5 * distance(bounds.low.position, bounds.high.position);
}

// For reductions that treat the four numbers alike.
vec4 to_vec4(PixelPoint point) {
    return vec4(point.position, point.pixel_size);
}

PointBounds bounds_between(vec4 low, vec4 high) {
    return PointBounds(PixelPoint(low.xyz, low.w), PixelPoint(high.xyz, high.w));
}

#endif
