// Sets a triangle up for drawing near one texel. Coverage is decided in integers, and each edge from its two ends
// alone, so neighbours leave no crack whatever their sizes. Nothing is clipped.
#ifndef GNOMON_RASTER_SETUP_GLSL
#define GNOMON_RASTER_SETUP_GLSL

#include "raster/planes.glsl"

// A TriangleSetup holds up to this many texels from its base, each way.
const int kSetupReach = 64;

// In subtexels. It is longer than any edge with both ends in a window, yet stepping never overflows.
const float kLongestEdge = 7 << 20;
const int kLargestEdgeValue = 1 << 30;

GNOMON_STATIC_ASSERT(kLongestEdge > 1.5 * kViewTexels * kSubtexels);
GNOMON_STATIC_ASSERT(2 * kSetupReach * kLongestEdge < kLargestEdgeValue);

struct TriangleSetup {
    ivec3 step_x; // of the three edge functions, which are all at least 0 inside
    ivec3 step_y;
    ivec3 edges;
    vec3 depth;           // as in Planes, like the last three
    float greatest_depth; // of a corner: the plane of a sliver can be far off
    vec3 u;
    vec3 v;
    vec3 transparency;
};

struct Line {
    vec2 pivot;
    vec2 along;
};

// In subtexels.
ivec2 centre_of_texel(ivec2 texel) {
    return texel * int(kSubtexels) + int(kSubtexels) / 2;
}

// The top-left rule: a texel exactly on an edge goes to one of the two triangles that share it. Returns what to take
// off the edge's function, given its steps.
int fill_rule_bias(int step_x, int step_y) {
    return step_x > 0 || (step_x == 0 && step_y > 0) ? 0 : 1;
}

bool comes_before(vec2 a, vec2 b) {
    return a.x != b.x ? a.x < b.x : a.y < b.y;
}

// Too long to be exact, so one end is far outside the window. Keeps the nearer end and rounds the direction.
Line long_line(vec2 a, vec2 b) {
    const vec2 reach = vec2(largest(abs(a)), largest(abs(b)));
    const bool a_is_nearer = reach.x != reach.y ? reach.x < reach.y : comes_before(a, b);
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
Line homogeneous_line(vec4 a, vec4 b) {
    if (is_homogeneous(a) != is_homogeneous(b)) {
        const vec4 divided = is_homogeneous(a) ? b : a;
        const vec3 other = is_homogeneous(a) ? a.xyz : b.xyz;
        precise vec2 along = other.xy - divided.xy * other.z;
        return Line(snapped(divided),
                    along * ((is_homogeneous(a) ? -kLongestEdge : kLongestEdge) / largest(abs(along))));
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
    precise vec2 along = snapped(b) - snapped(a);
    Line line = Line(snapped(a), along);
    if (is_homogeneous(a) || is_homogeneous(b)) {
        line = homogeneous_line(a, b);
    } else if (largest(abs(along)) > kLongestEdge || largest(abs(a.xy)) > kFurthestPivot) {
        line = long_line(snapped(a), snapped(b));
    }
    const ivec2 direction = ivec2(line.along);
    const int64_t exact = wide_cross(direction, centre_of_texel(base) - ivec2(line.pivot));
    const int64_t value = (exact - fill_rule_bias(-direction.y, direction.x)) >> kSubtexelBits;
    return ivec3(-direction.y, direction.x, int(clamp(value, -int64_t(kLargestEdgeValue), int64_t(kLargestEdgeValue))));
}

// Fills in all but the edges. `base` is a texel as project() counts them.
void set_planes(View view, Triangle triangle, Planes planes, ivec2 base, inout TriangleSetup setup) {
    const float bias = caster_bias(view, triangle, planes.depth, base);
    const float kept = kProjection == kPerspective ? 1 - bias : 1;
    const float lowered = kProjection == kPerspective ? 0 : bias;
    setup.depth = planes.depth * kept - vec3(0, 0, lowered);
    setup.greatest_depth = has_homogeneous_corner(triangle) ? -kNoCaster : greatest_depth_of(triangle) * kept - lowered;
    setup.u = planes.u * kept;
    setup.v = planes.v * kept;
    setup.transparency = planes.transparency * kept;
}

// `base` is a texel of the window. Returns false for a triangle with no area.
bool set_up(View view, Triangle triangle, ivec2 base, out TriangleSetup setup) {
    base -= view.window;
    const Planes planes = planes_of(view, triangle, base);
    if (planes.winding == 0) return false;

    const vec4 a = triangle.corners[0];
    const vec4 b = planes.winding > 0 ? triangle.corners[1] : triangle.corners[2];
    const vec4 c = planes.winding > 0 ? triangle.corners[2] : triangle.corners[1];
    const ivec3 e0 = edge_function(a, b, base);
    const ivec3 e1 = edge_function(b, c, base);
    const ivec3 e2 = edge_function(c, a, base);
    setup.step_x = ivec3(e0.x, e1.x, e2.x);
    setup.step_y = ivec3(e0.y, e1.y, e2.y);
    setup.edges = ivec3(e0.z, e1.z, e2.z);
    set_planes(view, triangle, planes, base, setup);
    return true;
}

// Up to this many texels across, a triangle's edge functions fit in 32 bits.
const float kWidestSmall = 120;

GNOMON_STATIC_ASSERT(2 * pow(kWidestSmall * kSubtexels, 2) < exp2(31));

bool is_small(Triangle triangle) {
    const Outline outline = subtexel_outline(triangle);
    return !has_homogeneous_corner(triangle) && largest(outline.high - outline.low) <= kWidestSmall * kSubtexels;
}

// The same coverage as set_up() for a fraction of the work. `base` must be within the triangle's bounds.
bool set_up_small(View view, Triangle triangle, ivec2 base, out TriangleSetup setup) {
    base -= view.window;
    const ivec2 centre = centre_of_texel(base);
    ivec3 x;
    ivec3 y;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        x[i] = int(snapped(triangle.corners[i]).x) - centre.x;
        y[i] = int(snapped(triangle.corners[i]).y) - centre.y;
    }
    // Each edge is numbered by the corner that it faces, so the three are the corners' weights as well.
    const ivec3 step_x = y.yzx - y.zxy;
    const ivec3 step_y = x.zxy - x.yzx;
    const ivec3 weights = x.yzx * y.zxy - x.zxy * y.yzx;
    const int area = weights.x + weights.y + weights.z;
    if (area == 0) return false;
    const int winding = area > 0 ? 1 : -1;
    setup.step_x = step_x * winding;
    setup.step_y = step_y * winding;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        setup.edges[i] = (weights[i] * winding - fill_rule_bias(setup.step_x[i], setup.step_y[i])) >> kSubtexelBits;
    }

    const float per_area = 1 / float(area);
    const vec3 of_b = vec3(step_x.y * kSubtexels, step_y.y * kSubtexels, weights.y) * per_area;
    const vec3 of_c = vec3(step_x.z * kSubtexels, step_y.z * kSubtexels, weights.z) * per_area;
    const vec4 at_a = values_at(triangle, 0);
    mat4x3 planes =
        outerProduct(of_b, values_at(triangle, 1) - at_a) + outerProduct(of_c, values_at(triangle, 2) - at_a);
    [[unroll]] for (int i = 0; i < 4; ++i) planes[i].z += at_a[i];
    set_planes(view, triangle, Planes(planes[0], planes[1], planes[2], planes[3], area), base, setup);
    return true;
}

// Offsets are in texels from the base.
bool covers(TriangleSetup setup, ivec2 offset) {
    const ivec3 edges = setup.edges + setup.step_x * offset.x + setup.step_y * offset.y;
    return (edges.x | edges.y | edges.z) >= 0;
}

bool may_cover(TriangleSetup setup, Rect offsets) {
    const ivec3 best = setup.edges + max(setup.step_x * offsets.low.x, setup.step_x * offsets.high.x) +
                       max(setup.step_y * offsets.low.y, setup.step_y * offsets.high.y);
    return (best.x | best.y | best.z) >= 0;
}

float evaluate(vec3 plane, vec2 offset) {
    return exact_multiply_add(plane.x, offset.x, exact_multiply_add(plane.y, offset.y, plane.z));
}

float depth_at(TriangleSetup setup, vec2 offset) {
    return min(evaluate(setup.depth, offset), setup.greatest_depth);
}

// The least and the greatest, with a texel to spare for rounding.
vec2 depth_range_over(TriangleSetup setup, Rect offsets) {
    const vec2 first = setup.depth.xy * (offsets.low - 1);
    const vec2 last = setup.depth.xy * (offsets.high + 1);
    const vec2 least = min(first, last);
    const vec2 greatest = max(first, last);
    const float spare = kProjection == kPerspective ? abs(setup.depth.z) / kViewTexels : 1;
    return min(setup.depth.z + vec2(least.x + least.y - spare, greatest.x + greatest.y + spare), setup.greatest_depth);
}

vec3 moved(vec3 plane, ivec2 offset) {
    return vec3(plane.xy, evaluate(plane, offset));
}

// Its edges and depth, with the base `offset` further on.
TriangleSetup moved(TriangleSetup setup, ivec2 offset) {
    setup.edges += setup.step_x * offset.x + setup.step_y * offset.y;
    setup.depth = moved(setup.depth, offset);
    return setup;
}

#endif
