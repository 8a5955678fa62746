// Sets a triangle up for drawing near one texel. Coverage is decided in integers, and each edge from its two ends
// alone, so neighbours leave no crack whatever their sizes. Nothing is clipped.
#ifndef GNOMON_RASTER_TRIANGLE_GLSL
#define GNOMON_RASTER_TRIANGLE_GLSL

#include "geometry/alpha_mask.glsl"

const float kSubtexels = 256;

// A Shape holds up to this many texels from its base, each way.
const int kShapeReach = 64;

// Longer than any edge with both ends in a window, yet kShapeReach steps along x and y stay under 2^30.
const float kLongestEdge = 7 << 20;
const float kFurthestPivot = 1 << 30;

// How far a caster's plane is moved away from the light, in texels across the plane of the view.
const float kSlopeBias = 1.0 / 128;
const float kSteepestBiasedSlope = 64;

// xy: whole subtexels. z: depth in texels. w: how far rounding may have moved it, in texels.
struct Triangle {
    vec4 corners[3];
    vec2 uvs[3];
};

// Each plane is (change along x, change along y, value at the base texel).
struct Shape {
    ivec3 step_x; // of the three edge functions, which are all at least 0 inside
    ivec3 step_y;
    ivec3 edges;
    vec3 depth;
    vec2 depth_range; // of the corners: the plane of a sliver can be far off
    vec3 u;
    vec3 v;
};

int64_t wide_cross(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

// The line from `a` to `b`, with the triangle on its left: its steps along x and y, and its value at `base`.
ivec3 edge_function(vec2 a, vec2 b, ivec2 base) {
    precise vec2 along = b - a;
    vec2 pivot = a;
    const float length = largest(abs(along));
    if (length > kLongestEdge || largest(abs(a)) > kFurthestPivot) {
        // Too long to be exact, so one end is far outside the window. Keep the nearer end and round the direction;
        // taking the edge the other way round changes only the signs.
        const vec2 reach = vec2(largest(abs(a)), largest(abs(b)));
        const bool a_is_nearer = reach.x != reach.y ? reach.x < reach.y : a.x != b.x ? a.x < b.x : a.y < b.y;
        precise vec2 unit = along * (1 / max(length, 1));
        precise vec2 point = a_is_nearer ? a : b;
        if (min(reach.x, reach.y) > kFurthestPivot) {
            point = vec2(-unit.y, unit.x) *
                    ((point.y * unit.x - point.x * unit.y) / max(unit.x * unit.x + unit.y * unit.y, 0.5));
            point *= min(1, kFurthestPivot / max(largest(abs(point)), 1));
        }
        pivot = point;
        along = unit * kLongestEdge;
    }
    const ivec2 direction = ivec2(along);
    const ivec2 centre = base * int(kSubtexels) + int(kSubtexels) / 2;
    // A texel exactly on the edge goes to one of the two triangles that share it.
    const int tie = direction.y < 0 || (direction.y == 0 && direction.x > 0) ? 0 : 1;
    const int64_t value = wide_cross(direction, centre - ivec2(pivot)) - tie >> 8;
    return ivec3(-direction.y, direction.x, int(clamp(value, -int64_t(1 << 30), int64_t(1 << 30))));
}

// `base` is a texel as project() counts them. Returns false for a triangle with no area.
bool set_up(Triangle triangle, ivec2 base, bool with_uvs, out Shape shape) {
    const vec4 a = triangle.corners[0];
    const vec4 b = triangle.corners[1];
    const vec4 c = triangle.corners[2];
    const float length = largest(max(abs(b.xy - a.xy), abs(c.xy - a.xy)));
    const float shrink = length > kFurthestPivot ? kFurthestPivot / length : 1;
    const vec2 ab = (b.xy - a.xy) * shrink;
    const vec2 ac = (c.xy - a.xy) * shrink;
    const float area = float(wide_cross(ivec2(ab), ivec2(ac)));
    if (area == 0) return false;

    const vec2 second = area > 0 ? b.xy : c.xy;
    const vec2 third = area > 0 ? c.xy : b.xy;
    const ivec3 e0 = edge_function(a.xy, second, base);
    const ivec3 e1 = edge_function(second, third, base);
    const ivec3 e2 = edge_function(third, a.xy, base);
    shape.step_x = ivec3(e0.x, e1.x, e2.x);
    shape.step_y = ivec3(e0.y, e1.y, e2.y);
    shape.edges = ivec3(e0.z, e1.z, e2.z);

    // Gradients are taken along one edge and across it. Cramer's rule would spread the large error across a thin
    // triangle over its whole length.
    const vec2 along = ab / dot(ab, ab);
    const vec2 across = vec2(-ab.y, ab.x) * (shrink * kSubtexels / area);
    const float c_along = dot(ac, along);
    const vec2 from_a = vec2(base) + 0.5 - a.xy / kSubtexels;
    const vec3 at_b = vec3(b.z - a.z, triangle.uvs[1] - triangle.uvs[0]);
    const vec3 at_c = vec3(c.z - a.z, triangle.uvs[2] - triangle.uvs[0]) - at_b * c_along;
    const vec3 dx = at_b * (along.x * shrink * kSubtexels) + at_c * across.x;
    const vec3 dy = at_b * (along.y * shrink * kSubtexels) + at_c * across.y;
    const vec3 value = vec3(a.z, triangle.uvs[0]) + dx * from_a.x + dy * from_a.y;

    // Each caster steps back by its own rounding error, which only it knows: a ground of two vast triangles gets the
    // bias that it needs, and the pebbles on it get next to none.
    const float error = max(a.w, max(b.w, c.w));
    const float bias = error + (error + kSlopeBias) * min(abs(dx.x) + abs(dy.x), kSteepestBiasedSlope);
    shape.depth = vec3(dx.x, dy.x, value.x - bias);
    shape.depth_range = vec2(min(a.z, min(b.z, c.z)), max(a.z, max(b.z, c.z))) - bias;
    shape.u = with_uvs ? vec3(dx.y, dy.y, value.y) : vec3(0);
    shape.v = with_uvs ? vec3(dx.z, dy.z, value.z) : vec3(0);
    return true;
}

// Offsets are in texels from the base.
bool covers(Shape shape, ivec2 offset) {
    const ivec3 edges = shape.edges + shape.step_x * offset.x + shape.step_y * offset.y;
    return (edges.x | edges.y | edges.z) >= 0;
}

bool may_cover(Shape shape, ivec2 low, ivec2 high) {
    const ivec3 best = shape.edges + max(shape.step_x * low.x, shape.step_x * high.x) +
                       max(shape.step_y * low.y, shape.step_y * high.y);
    return (best.x | best.y | best.z) >= 0;
}

float evaluate(vec3 plane, ivec2 offset) {
    return fma(plane.x, offset.x, fma(plane.y, offset.y, plane.z));
}

#endif
