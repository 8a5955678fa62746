// A cluster's vertices and triangles in a view.
#ifndef GNOMON_RASTER_TRIANGLE_GLSL
#define GNOMON_RASTER_TRIANGLE_GLSL

#include "raster/round.glsl"
#include "scene/alpha_mask.glsl"
#include "scene/poses.glsl"

const int kSubtexelBits = 8;
const float kSubtexels = 1 << kSubtexelBits;

// A corner is one vec4, so that it is one read of shared memory. xyz are its place in subtexels and its depth; but one
// that is far to the side of a local light, behind it or right at it, stays homogeneous: (x * z, y * z, z). The last
// number is read only by the next two functions.
struct Triangle {
    vec4 corners[3];
    vec3 uvts[3]; // as load_uvt() gives them
};

// How far the corner may be from the true surface, in the view's units.
float error_of(vec4 corner) {
    return abs(corner.w);
}

bool is_homogeneous(vec4 corner) {
    return kProjection == kPerspective && corner.w < 0;
}

// In whole subtexels, of a corner that is not homogeneous. A perspective view keeps the fraction until here: far from
// the light a subtexel is long, and snapping would move the part of a vast triangle that passes close by.
vec2 snapped(vec4 corner) {
    return kProjection == kPerspective ? roundEven(corner.xy) : corner.xy;
}

GNOMON_STATIC_ASSERT(kPageTexels % kDitherPeriod == 0);

// In texels. Wider leaves and stones have shadows with edges, like any other caster.
const float kWidestSpeck = 4;

bool has_speck_leaves(View view, Instance instance) {
    return MeshAt(instance.mesh).header.part_width * instance.placed_stretch * view.texels_per_unit < kWidestSpeck;
}

// What the styles of a cluster's triangles have in common. Only soft suns dither, and parts that lie at random have no
// pattern in common to make bands.
uint cluster_style(View view, Instance instance, Cluster cluster) {
    if (kind_of(cluster) != kSurfaceCluster) return has_speck_leaves(view, instance) ? kFoliageStyle : 0;
    const bool dithers = kAnySoft && kProjection == kOrthographic && (view.flags & kViewSoft) != 0;
    return dithers ? 1u << (kDitherSeedBits - 1) : 0;
}

// As it is stored.
float styled(float depth, uint style) {
    return kProjection == kOrthographic ? tagged(depth, (style & kFoliageStyle) != 0) : depth;
}

// Of the triangle with that index in its cluster, which is alpha-tested.
uint style_of(Triangle triangle, Draw draw, uint index, uint common_style) {
    const vec3 least = min(triangle.uvts[0], min(triangle.uvts[1], triangle.uvts[2]));
    const vec3 greatest = max(triangle.uvts[0], max(triangle.uvts[1], triangle.uvts[2]));
    const uint style = common_style | (largest(max(-least.xy, greatest.xy - 1)) > 0 ? kWrappingStyle : 0) |
                       (kAnyVertexAlpha && greatest.z > 0 ? kTranslucentStyle : 0);
    if ((style & low_bits(kDitherSeedBits)) == 0) return style;
    const uint hash = ((draw.instance * kHashFactors.y + draw.node) * kHashFactors.z + index) * kHashFactors.x;
    return style | (((hash ^ (hash >> 15)) * kHashFactors.w) >> 16);
}

// Of a corner that is not homogeneous. Much nearer to the light than the second, it could lie in any direction.
const float kWidestTangent = 4;
const float kLeastErrorsAhead = 16;

const float kBrokenCorner = 1e38; // as its error

float error_of(Triangle triangle) {
    return max(error_of(triangle.corners[0]), max(error_of(triangle.corners[1]), error_of(triangle.corners[2])));
}

bool has_homogeneous_corner(Triangle triangle) {
    return is_homogeneous(triangle.corners[0]) || is_homogeneous(triangle.corners[1]) ||
           is_homogeneous(triangle.corners[2]);
}

vec3 homogeneous(vec4 corner) {
    return is_homogeneous(corner) ? corner.xyz : vec3(corner.xy, 1) / corner.z;
}

// These two are for triangles with no homogeneous corner.
float greatest_depth_of(Triangle triangle) {
    return max(triangle.corners[0].z, max(triangle.corners[1].z, triangle.corners[2].z));
}

Outline subtexel_outline(Triangle triangle) {
    const vec4 corners[3] = triangle.corners;
    return Outline(snapped(min(corners[0], min(corners[1], corners[2]))),
                   snapped(max(corners[0], max(corners[1], corners[2]))));
}

// How far simplifying, storing and caching a cluster may have moved it, in the view's units.
float cluster_error(View view, Instance instance, uint cluster) {
    const float error =
        load_box(instance, kClusterTier, cluster).own_error + MeshAt(instance.mesh).header.position_error;
    // Weights are rounded, and the joints of one vertex take it at most across the instance.
    const float blending = is_skinned(instance) ? length(instance_box(instance).half_size) / kWholeWeight : 0;
    return (error * stretch_of(instance) + blending * instance.placed_stretch) * view_scale(kProjection, view) +
           cached_sway(view, instance);
}

vec4 project_corner(View view, Instance instance, vec3 position, float error) {
    const ViewPoint projected = project(kProjection, view, instance, position);
    const vec3 point = projected.position;
    // A perspective view rounds as often again on the way to a triangle's plane.
    error = max(error + (kProjection == kPerspective ? 2 : 1) * projected.rounding, 1e-30);
    vec4 corner = vec4(roundEven(point.xy * kSubtexels), point.z, error);
    if (kProjection == kPerspective) {
        precise vec2 scaled = (point.xy * view.texels_per_unit + point.z * (view.side / 2)) * kSubtexels;
        precise float depth = 1 / point.z;
        const bool divides = largest(abs(point.xy)) < kWidestTangent * point.z && point.z > kLeastErrorsAhead * error;
        precise vec2 divided = scaled * depth;
        corner = divides ? vec4(divided, depth, error) : vec4(scaled, point.z, -error);
    }
    return is_finite(corner.xyz) ? corner : vec4(kBrokenCorner);
}

// Of a triangle with a homogeneous corner, in subtexels: its other corners, and the rays from them toward that one.
Outline homogeneous_outline(View view, Triangle triangle) {
    const vec2 endless = vec2(4 * kViewTexels * kSubtexels);
    Outline outline = Outline(endless, -endless);
    vec4 most_inside = vec4(-1); // of the view's four sides
    float most_ahead = 0;
    bool any_divided = false;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        const vec4 corner = triangle.corners[i];
        const vec3 point = homogeneous(corner);
        most_inside = max(most_inside, vec4(point.xy, view.side * kSubtexels * point.z - point.xy));
        most_ahead = max(most_ahead, point.z);
        if (is_homogeneous(corner)) continue;
        any_divided = true;
        outline = Outline(min(outline.low, snapped(corner)), max(outline.high, snapped(corner)));
        [[unroll]] for (int other = 0; other < 3; ++other) {
            if (!is_homogeneous(triangle.corners[other])) continue;
            const vec2 ray = triangle.corners[other].xy - corner.xy * triangle.corners[other].z;
            outline.low = mix(outline.low, -endless, lessThan(ray, vec2(0)));
            outline.high = mix(outline.high, endless, lessThan(-ray, vec2(0)));
        }
    }
    if (most_ahead <= 0 || any(lessThan(most_inside, vec4(0)))) return Outline(endless, -endless);
    return any_divided ? outline : Outline(-endless, endless);
}

Rect texels_under(View view, Triangle triangle) {
    if (error_of(triangle) >= kBrokenCorner) return kEmptyRect;
    if (kProjection == kPerspective && !has_homogeneous_corner(triangle) &&
        greatest_depth_of(triangle) * view.range < 1)
        return kEmptyRect;
    Outline outline = subtexel_outline(triangle);
    if (has_homogeneous_corner(triangle)) outline = homogeneous_outline(view, triangle);
    return texels_in(view, Outline(outline.low / kSubtexels, outline.high / kSubtexels));
}

#endif
