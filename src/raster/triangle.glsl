// Sets a triangle up for drawing near one texel. Coverage is decided in integers, and each edge from its two ends
// alone, so neighbours leave no crack whatever their sizes. Nothing is clipped.
#ifndef GNOMON_RASTER_TRIANGLE_GLSL
#define GNOMON_RASTER_TRIANGLE_GLSL

#include "raster/planes.glsl"

// A Shape holds up to this many texels from its base, each way.
const int kShapeReach = 64;

// Longer than any edge with both ends in a window, yet kShapeReach steps along x and y stay under 2^30.
const float kLongestEdge = 7 << 20;

struct Shape {
    ivec3 step_x; // of the three edge functions, which are all at least 0 inside
    ivec3 step_y;
    ivec3 edges;
    vec3 depth; // as in Planes, like u and v
    float top;  // the greatest depth of a corner: the plane of a sliver can be far off
    vec3 u;
    vec3 v;
};

struct Line {
    vec2 pivot;
    vec2 along;
};

// Too long to be exact, so one end is far outside the window. Keeps the nearer end and rounds the direction.
Line long_line(vec2 a, vec2 b) {
    const vec2 reach = vec2(largest(abs(a)), largest(abs(b)));
    const bool a_is_nearer = reach.x != reach.y ? reach.x < reach.y : a.x != b.x ? a.x < b.x : a.y < b.y;
    precise vec2 unit = (b - a) * (1 / max(largest(abs(b - a)), 1));
    precise vec2 point = a_is_nearer ? a : b;
    if (min(reach.x, reach.y) > kFurthestPivot) {
        point = vec2(-unit.y, unit.x) *
                ((point.y * unit.x - point.x * unit.y) / max(unit.x * unit.x + unit.y * unit.y, 0.5));
        point *= min(1, kFurthestPivot / max(largest(abs(point)), 1));
    }
    return Line(point, unit * kLongestEdge);
}

// With a homogeneous end: where the plane through the edge and the light cuts the view.
Line clipped_line(vec4 a, vec4 b) {
    if (is_homogeneous(a) != is_homogeneous(b)) {
        const vec2 pivot = is_homogeneous(a) ? b.xy : a.xy;
        const vec3 other = is_homogeneous(a) ? a.xyz : b.xyz;
        precise vec2 along = other.xy - pivot * other.z;
        return Line(pivot, along * ((is_homogeneous(a) ? -kLongestEdge : kLongestEdge) / largest(abs(along))));
    }
    precise vec3 first = a.xyz * (1 / largest(abs(a.xyz)));
    precise vec3 second = b.xyz * (1 / largest(abs(b.xyz)));
    precise vec3 normal = first.yzx * second.zxy - first.zxy * second.yzx;
    if (largest(abs(normal.xy)) * kFurthestPivot <= abs(normal.z)) normal.xy = vec2(normal.z / kFurthestPivot, 0);
    normal *= 1 / max(largest(abs(normal.xy)), 1e-37);
    precise vec2 pivot = normal.xy * (-normal.z / max(normal.x * normal.x + normal.y * normal.y, 0.5));
    return Line(pivot, vec2(normal.y, -normal.x) * kLongestEdge);
}

// The line from `a` to `b`, with the triangle on its left: its steps along x and y, and its value at `base`. Taking
// an edge the other way round changes only the signs.
ivec3 edge_function(vec4 a, vec4 b, ivec2 base) {
    precise vec2 along = b.xy - a.xy;
    Line line = Line(a.xy, along);
    if (is_homogeneous(a) || is_homogeneous(b)) {
        line = clipped_line(a, b);
    } else if (largest(abs(along)) > kLongestEdge || largest(abs(a.xy)) > kFurthestPivot) {
        line = long_line(a.xy, b.xy);
    }
    const ivec2 direction = ivec2(line.along);
    const ivec2 centre = base * int(kSubtexels) + int(kSubtexels) / 2;
    // A texel exactly on the edge goes to one of the two triangles that share it.
    const int tie = direction.y < 0 || (direction.y == 0 && direction.x > 0) ? 0 : 1;
    const int64_t value = wide_cross(direction, centre - ivec2(line.pivot)) - tie >> 8;
    return ivec3(-direction.y, direction.x, int(clamp(value, -int64_t(1 << 30), int64_t(1 << 30))));
}

// Fills in all but the edges. `base` is a texel as project() counts them.
void set_planes(View view, Triangle triangle, Planes planes, ivec2 base, inout Shape shape) {
    const float bias = caster_bias(view, triangle, planes.depth, base);
    const float kept = kKind == kLocalKind ? 1 - bias : 1;
    const float lowered = kKind == kLocalKind ? 0 : bias;
    const float top = max(triangle.corners[0].z, max(triangle.corners[1].z, triangle.corners[2].z));
    shape.depth = planes.depth * kept - vec3(0, 0, lowered);
    shape.top = is_clipped(triangle) ? -kNoCaster : top * kept - lowered;
    shape.u = planes.u * kept;
    shape.v = planes.v * kept;
}

// `base` is a texel of the window. Returns false for a triangle with no area.
bool set_up(View view, Triangle triangle, ivec2 base, out Shape shape) {
    base -= view.window;
    const Planes planes = planes_of(triangle, base);
    if (planes.winding == 0) return false;

    const vec4 a = triangle.corners[0];
    const vec4 b = planes.winding > 0 ? triangle.corners[1] : triangle.corners[2];
    const vec4 c = planes.winding > 0 ? triangle.corners[2] : triangle.corners[1];
    const ivec3 e0 = edge_function(a, b, base);
    const ivec3 e1 = edge_function(b, c, base);
    const ivec3 e2 = edge_function(c, a, base);
    shape.step_x = ivec3(e0.x, e1.x, e2.x);
    shape.step_y = ivec3(e0.y, e1.y, e2.y);
    shape.edges = ivec3(e0.z, e1.z, e2.z);
    set_planes(view, triangle, planes, base, shape);
    return true;
}

// Up to this many texels across, a triangle's edge functions fit in 32 bits.
const float kWidestSmall = 120;

bool is_small(Triangle triangle) {
    const vec2 low = min(triangle.corners[0].xy, min(triangle.corners[1].xy, triangle.corners[2].xy));
    const vec2 high = max(triangle.corners[0].xy, max(triangle.corners[1].xy, triangle.corners[2].xy));
    return !is_clipped(triangle) && largest(high - low) <= kWidestSmall * kSubtexels;
}

// The same coverage as set_up() for a fraction of the work. `base` must be within the triangle's bounds.
bool set_up_small(View view, Triangle triangle, ivec2 base, out Shape shape) {
    base -= view.window;
    const ivec2 centre = base * int(kSubtexels) + int(kSubtexels) / 2;
    ivec3 x;
    ivec3 y;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        x[i] = int(triangle.corners[i].x) - centre.x;
        y[i] = int(triangle.corners[i].y) - centre.y;
    }
    // Each edge is numbered by the corner that it faces, so the three are the corners' weights as well.
    const ivec3 step_x = y.yzx - y.zxy;
    const ivec3 step_y = x.zxy - x.yzx;
    const ivec3 weights = x.yzx * y.zxy - x.zxy * y.yzx;
    const int area = weights.x + weights.y + weights.z;
    if (area == 0) return false;
    const int winding = area > 0 ? 1 : -1;
    shape.step_x = step_x * winding;
    shape.step_y = step_y * winding;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        const int tie = shape.step_x[i] > 0 || (shape.step_x[i] == 0 && shape.step_y[i] > 0) ? 0 : 1;
        shape.edges[i] = weights[i] * winding - tie >> 8;
    }

    const float per_area = 1 / float(area);
    const vec3 of_b = vec3(step_x.y * kSubtexels, step_y.y * kSubtexels, weights.y) * per_area;
    const vec3 of_c = vec3(step_x.z * kSubtexels, step_y.z * kSubtexels, weights.z) * per_area;
    const vec3 at_a = values_at(triangle, 0);
    const mat3 planes =
        outerProduct(of_b, values_at(triangle, 1) - at_a) + outerProduct(of_c, values_at(triangle, 2) - at_a);
    set_planes(
        view, triangle,
        Planes(planes[0] + vec3(0, 0, at_a.x), planes[1] + vec3(0, 0, at_a.y), planes[2] + vec3(0, 0, at_a.z), area),
        base, shape);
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

vec3 moved(vec3 plane, ivec2 offset) {
    return vec3(plane.xy, evaluate(plane, offset));
}

// Its edges and depth, with the base `offset` further on.
Shape moved(Shape shape, ivec2 offset) {
    shape.edges += shape.step_x * offset.x + shape.step_y * offset.y;
    shape.depth = moved(shape.depth, offset);
    return shape;
}

#endif
