// The casters of a soft shadow that are so near the receiver that their penumbra is narrower than a texel. Rays would
// only show the texels' corners there, so the four round the point are interpolated, and the edge that they give is
// drawn as wide as the penumbra.
#ifndef GNOMON_FILTER_CONTACT_GLSL
#define GNOMON_FILTER_CONTACT_GLSL

#include "filter/creases.glsl"

// Under this height a penumbra is about as narrow as a texel, and needs no rays. Heights are as in bands.glsl.
const float kContactHeight = 1;

// What is lower over a receiver may be the next triangle of its own surface.
const float kSoftBiasTexels = 0.55;

// In texels: an edge keeps this much of a ramp however near its caster is.
const float kLeastEdgeWidth = 0.25;

// A caster that rises less than this many texels over the receiver's plane may be the other side of a crease.
const float kCreaseTexels = 0.35;

const float kSteepPlane = 4; // the slope from which a texel's rise could hide a roof
const float kLeastRoofTexels = 2;

// Rays cannot tell what is hidden over a steeper plane than this from the plane itself. It gets a 25th of the
// light at most, so any caster straight over it is taken to be in contact, and nothing shines through.
const float kSteepestWithRays = 25;

const float kLeastSureness = 0.05; // the weight of a texel that may mislead

// Shares of the receiver.
struct Contact {
    float lit;
    float hidden; // by a caster above the height of contact, which the rays judge
    float lowest; // the least height of such a one
    bool may_have_ceiling;
    bool is_in_foliage;
};

// Whether is_under_ceiling() is worth asking, from the `heights` of the four texels round the receiver.
bool may_have_ceiling(ShadowQuery query, vec4 heights, vec2 along) {
    const vec2 slope = query.plane.slope;
    const float rise = largest(heights - vec4(0, slope, slope.x + slope.y)) + dot(slope, along);
    const bool is_planar = abs(dot(heights, vec4(1, -1, -1, 1))) < kMostTwist;
    return all(bvec4(rise > least_crease_rise(query), largest(heights) < kCliffTexels,
                     query.sight.is_in_crease || is_planar, !query.plane.is_facet));
}

// The first of the four texels round a point.
ivec2 first_of_quad(MapCoord coord) {
    return ivec2(floor(coord.texel - 0.5));
}

// Whether those four are all too low over the receiver's plane to be casters or a ceiling, as they mostly are.
bool is_clear_of(ShadowQuery query, MapCoord coord, vec4 depths) {
    const vec2 slope = query.plane.slope * coord.depth_per_texel;
    const float highest = largest(depths - vec4(0, slope, slope.x + slope.y)) + dot(slope, fract(coord.texel - 0.5));
    return highest <= coord.depth + least_crease_rise(query) * coord.depth_per_texel;
}

// `depths` are those four's. `spread` and `bias` are as in March, and casters up to the height `top` are in contact.
Contact filter_contact(ShadowQuery query, MapCoord coord, vec4 depths, float spread, float bias, float top) {
    const ReceiverPlane plane = query.plane;
    const float steepness = plane.is_facet ? 0 : length(plane.slope);
    const vec2 along = fract(coord.texel - 0.5);
    const vec4 weights = vec4(1 - along.x, along.x, 1 - along.x, along.x) * vec4(vec2(1 - along.y), along.yy);

    // In texels toward the light.
    const vec4 found = (max(depths, -1e18) - coord.depth) / coord.depth_per_texel;
    const vec2 before = rise_along_axes(plane, -along);
    const vec2 after = rise_along_axes(plane, 1 - along);
    const vec4 rises = vec4(before.x, after.x, before.x, after.x) + vec4(before.yy, after.yy);
    const vec4 over_point = found - (bias + kSoftBiasTexels);
    const bool is_speckled =
        !is_perspective(query) && any(are_foliage(depths)) && are_specks(find_specks(depths, found - rises));
    // A plane through the point has a texel under it. So if all are over it, they are not that plane, unless a speck
    // hides that one.
    const bool is_under_all = smallest(over_point) > kLeastRoofTexels && steepness > kSteepPlane && !is_speckled;
    const vec4 over_plane = is_under_all ? over_point : over_point - rises;
    const bvec4 is_lit = lessThanEqual(over_plane, vec4(0));
    const bvec4 is_high = greaterThan(found * spread, vec4(steepness > kSteepestWithRays ? kHuge : top));
    const vec4 casters = mix(weights, vec4(0), is_lit);
    const vec4 near = mix(casters, vec4(0), is_high);

    // Where a steep plane has run on past the top of its wall, what lies under it may still be over the receiver.
    const vec4 is_in_doubt = step(1, over_point) * step(over_plane, -0.5 * rises - 1);
    const float lit = dot(weights - casters, mix(vec4(1), vec4(kLeastSureness), is_in_doubt));
    const float hidden = dot(casters - near, vec4(1));
    const float lowest = smallest(mix(vec4(kHuge), found * spread, greaterThan(casters, near)));
    const vec4 sureness = clamp(over_plane / (kCreaseTexels * (1 + 0.5 * length(plane.slope))), kLeastSureness, 1);
    const float dark = dot(near, sureness);
    const bool is_near_ceiling = may_have_ceiling(query, found - bias, along);
    const bool is_in_foliage = !is_perspective(query) && all(are_foliage(depths));
    if (dark == 0)
        return Contact(lit / (lit + hidden), hidden / (lit + hidden), lowest, is_near_ceiling, is_in_foliage);

    const float height = dot(near, found) / dot(near, vec4(1)) * spread;
    const float width = is_speckled ? 1 : clamp(1.7 * height, kLeastEdgeWidth, 1);
    const float open = clamp(0.5 + (0.5 - dark / (dark + lit + hidden)) / width, 0, 1);
    const float scale = open / max(lit + hidden, 1e-6);
    return Contact(lit * scale, hidden * scale, lowest, is_near_ceiling, is_in_foliage);
}

#endif
