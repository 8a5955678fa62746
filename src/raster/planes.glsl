// A triangle's depth, UVs and transparency as linear functions of the texel, and the caster's own depth bias.
#ifndef GNOMON_RASTER_PLANES_GLSL
#define GNOMON_RASTER_PLANES_GLSL

#include "raster/triangle.glsl"

const float kFurthestPivot = 1 << 30;

// How far snapping may have moved a caster across the view, in texels, with some to spare.
const float kSlopeBias = 1.0 / 128;
const float kSteepestBiasedSlope = 64;

// Each is (change along x, change along y, value at the base texel). In a perspective view the rest are times the
// depth.
struct Planes {
    vec3 depth;
    vec3 u;
    vec3 v;
    vec3 transparency;
    float winding; // 0: the light sees no area
};

int64_t wide_cross(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

// What the planes are to pass through at a projected corner.
vec4 values_at(Triangle triangle, int corner) {
    const float depth = triangle.corners[corner].z;
    return vec4(depth, triangle.uvts[corner] * (kProjection == kPerspective ? depth : 1));
}

Planes projected_planes(Triangle triangle, ivec2 base) {
    const vec2 a = snapped(triangle.corners[0]);
    const vec2 b = snapped(triangle.corners[1]);
    const vec2 c = snapped(triangle.corners[2]);
    const float length = largest(max(abs(b - a), abs(c - a)));
    const float shrink = length > kFurthestPivot ? kFurthestPivot / length : 1;
    const vec2 ab = (b - a) * shrink;
    const vec2 ac = (c - a) * shrink;
    const float area = float(wide_cross(ivec2(ab), ivec2(ac)));

    const vec4 values[3] = {values_at(triangle, 0), values_at(triangle, 1), values_at(triangle, 2)};
    // Gradients are taken along one edge and across it. Cramer's rule would spread the large error across a thin
    // triangle over its whole length.
    const vec2 along = ab / dot(ab, ab);
    const vec2 across = vec2(-ab.y, ab.x) * (shrink * kSubtexels / area);
    const vec2 from_a = vec2(base) + 0.5 - a / kSubtexels;
    const vec4 at_b = values[1] - values[0];
    const vec4 at_c = values[2] - values[0] - at_b * dot(ac, along);
    const vec4 dx = at_b * (along.x * shrink * kSubtexels) + at_c * across.x;
    const vec4 dy = at_b * (along.y * shrink * kSubtexels) + at_c * across.y;
    const mat4x3 planes = transpose(mat3x4(dx, dy, values[0] + dx * from_a.x + dy * from_a.y));
    return Planes(planes[0], planes[1], planes[2], planes[3], area);
}

// In the face's axes and the world's units.
vec3 point_in_face(View view, vec4 corner) {
    const vec3 point = homogeneous(corner);
    return vec3((point.xy / kSubtexels - point.z * (view.side / 2)) / view.texels_per_unit, point.z);
}

// Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates": it needs no near plane. The light may
// be a million times nearer to the plane than to the corners, so the plane is found first, the same for every base.
Planes homogeneous_planes(View view, Triangle triangle, ivec2 base) {
    vec3 points[3];
    float size = 0;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        points[i] = point_in_face(view, triangle.corners[i]);
        size = max(size, largest(abs(points[i])));
    }
    const vec3 a = points[0] / size;
    const vec3 ab = (points[1] - points[0]) / size;
    const vec3 ac = (points[2] - points[0]) / size;
    // Along one edge and across it, as above: the cross product of a thin triangle's edges would be mostly rounding.
    const float c_along = dot(ac, ab) / dot(ab, ab);
    precise vec3 across = ac - ab * c_along;
    const vec3 normal = cross(ab, across);
    const float volume = dot(a, normal);

    const mat3 direction_from_offset =
        mat3(vec3(1, 0, 0), vec3(0, 1, 0), vec3(base + 0.5 - view.side / 2, view.texels_per_unit));
    const mat3 weights = transpose(direction_from_offset) * mat3(normal, cross(across, a), cross(a, ab)) /
                         (volume * size * view.texels_per_unit);
    const vec3 at_b = triangle.uvts[1] - triangle.uvts[0];
    const vec3 at_c = triangle.uvts[2] - triangle.uvts[0] - at_b * c_along;
    const mat3 uvts = weights * transpose(mat3(triangle.uvts[0], at_b, at_c));
    // A light that is within the triangle's error of its plane could be on either side, so it is on the surface.
    const bool is_off_plane = abs(volume) * size > error_of(triangle) * length(normal) && is_finite(weights[0]);
    return Planes(weights[0], uvts[0], uvts[1], uvts[2], is_off_plane ? volume : 0);
}

// `base` is a texel as project() counts them.
Planes planes_of(View view, Triangle triangle, ivec2 base) {
    if (has_homogeneous_corner(triangle)) return homogeneous_planes(view, triangle, base);
    return projected_planes(triangle, base);
}

// The sign of the winding of those of an instance's triangles that cast nothing in a view; 0 if all cast. A face's z
// runs away from its light, and half of the faces are left-handed.
float idle_winding(View view, Instance instance) {
    if ((instance.flags & kInstanceOneSided) == 0) return 0;
    const float handedness = sign(dot(cross(view.rows[0].xyz, view.rows[1].xyz), view.rows[2].xyz));
    const float unmirrored = kProjection == kPerspective ? handedness : -1;
    return (instance.flags & kInstanceMirrored) != 0 ? -unmirrored : unmirrored;
}

// Each caster steps back by its own error, which only it knows: a ground of two vast triangles or a simplified statue
// gets the bias that it needs, and the pebbles beside it get next to none. In an orthographic view this is to be
// subtracted from depths; in a perspective one, it is the share of them to take off.
float caster_bias(View view, Triangle triangle, vec3 depth, ivec2 base) {
    const float error = error_of(triangle);
    if (kProjection == kOrthographic) {
        return error * min(length(vec3(depth.xy, 1)), kSteepestBiasedSlope) +
               kSlopeBias * min(abs(depth.x) + abs(depth.y), kSteepestBiasedSlope);
    }
    const float per_plane_distance =
        length(vec3(depth.xy * view.texels_per_unit, depth.z + dot(depth.xy, view.side / 2 - 0.5 - base)));
    if (has_homogeneous_corner(triangle)) return min(error * per_plane_distance, 0.5);
    const float nearest = greatest_depth_of(triangle);
    const float snapping = kSlopeBias / (view.texels_per_unit * nearest);
    return min((error + snapping) * min(per_plane_distance, kSteepestBiasedSlope * nearest), 0.5);
}

#endif
