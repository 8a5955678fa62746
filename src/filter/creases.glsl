// Which surface each texel round a receiver lies on. A depth test alone cannot tell the lit side of a crease, which
// rises over the receiver's plane beside it, from a ceiling, which lies over the receiver itself. So each quad of the
// 4 x 4 texels gives a plane, and that is followed back to the point. Lengths here are in texels.
#ifndef GNOMON_FILTER_CREASES_GLSL
#define GNOMON_FILTER_CREASES_GLSL

#include "filter/taps.glsl"
#include "maps/slices.glsl"

const float kCliffTexels = 32; // a greater step between neighbours is from one surface to another
const float kMostTwist = 0.3;  // of a quad that is one surface
const float kOwnTexels = 0.25; // the receiver's own are this near to its plane

const float kCoveringShare = 0.67; // of a plane's height over the point, which is less sure than a texel's

// At right angles to a plane, how far under and over the point it may pass to be a ceiling. A caster that is simplified
// steps back under it.
const vec2 kCeilingReach = vec2(0.6, 2);
const float kEyeTexels = 8;

// A bump that hides the eye is no ceiling. Over a guess at the receiver's plane, one must have risen this far.
const float kLeastRoughCeiling = 0.7;

// How far some inner texel must be over the receiver's plane for find_creases() to have anything to find.
float least_crease_rise(ShadowQuery query) {
    return query.sight.is_in_crease && query.plane.slope_error == 0 ? kDepthRounding : least_caster_height(query.plane);
}

// What is this far over a receiver is not its own surface.
const float kLeastSpeckHeight = 1;

// Of four texels, by their `heights` over the receiver: the height of the highest foliage, and how near to the receiver
// anything else is, negated. So the greatest of several of these is that of them all.
vec2 find_specks(vec4 depths, vec4 heights) {
    const bvec4 is_foliage = are_foliage(depths);
    return vec2(largest(mix(vec4(0), heights, is_foliage)), largest(mix(-abs(heights), vec4(-kHuge), is_foliage)));
}

// Whether foliage shades something that is not foliage. The shadow of a far crown is specks, and no edge.
bool are_specks(vec2 found) {
    return all(greaterThan(found, vec2(kLeastSpeckHeight, -kLeastSpeckHeight)));
}

struct Creases {
    bool covered;       // some inner texel is on a caster that would cover the point if it went on so far
    bool under_ceiling; // however close that is
};

// `heights` are the texels' rows, over the point with its depth bias, and `first` is where they start from that.
Creases find_creases(ShadowQuery query, uint view, mat4 heights, vec2 first) {
    const ReceiverPlane plane = query.plane;
    const vec3 eye = kEyeTexels * toward_eye_in(query, view);
    const float least_rise = plane.slope_error != 0 ? kLeastRoughCeiling : kDepthRounding;
    // As kCeilingReach. Along a grazing ray the depth bias can carry the point through a wall, and a foot that is a
    // texel away in the map is far off on the ground.
    const vec2 wall_reach = vec2(0, kCeilingReach.y) + vec2(3 * kLeastError, 1) * length(plane.slope);
    bool covered = false;
    bool has_own = false;
    bool has_risen_ceiling = false;
    bool is_behind_wall = false;
    bool is_all_ceiling = true;
    // Each quad's inner texel, those beside it along x and along y, and the last.
    mat4 quads = mat4(heights[1].yx, heights[0].yx, heights[1].zw, heights[0].zw, heights[2].yx, heights[3].yx,
                      heights[2].zw, heights[3].zw);
    const vec4 inner_heights = vec4(heights[1].yz, heights[2].yz);
    // Counted in floats, or compilers write the loop out, and every look-up pays for the registers that this takes.
    const vec2 middle = first + 1.5;
    for (vec2 inner = first + 1; inner.y < middle.y + 1;
         inner = inner.x < middle.x ? inner + vec2(1, 0) : inner + vec2(-1, 1)) {
        const vec4 quad = quads[0];
        quads = mat4(quads[1], quads[2], quads[3], quad);
        const float height = quad.x;
        const vec2 steps = quad.yz - height;
        const float twist = quad.w - quad.y - steps.y;
        const bool is_planar = all(lessThan(abs(vec3(twist, steps)), vec3(kMostTwist, vec2(kCliffTexels))));

        const vec2 slope = clamp(steps, -kCliffTexels, kCliffTexels) * sign(inner - middle);
        const float over_point = height - dot(slope, inner);
        const float over_plane = height - dot(plane.slope, inner);
        covered = any(bvec2(covered, min(kCoveringShare * over_point, over_plane) > least_caster_height(plane)));

        // Nothing lies between a receiver and the eye, so it is on the eye's side of every surface next to it. That
        // tells where heights are too close to.
        const bool hides_eye = over_point + dot(slope, eye.xy) - eye.z > kDepthRounding;
        const float distance = over_point * inversesqrt(1 + dot(slope, slope));
        const bool is_ceiling =
            all(bvec4(is_planar, hides_eye, distance > -kCeilingReach.x, distance < kCeilingReach.y));
        const bool is_own = all(bvec3(is_planar, !is_ceiling, abs(over_plane) < kOwnTexels + plane.slope_error));
        has_own = any(bvec2(has_own, is_own));
        has_risen_ceiling = any(bvec2(has_risen_ceiling, all(bvec2(is_ceiling, over_plane > least_rise))));
        // A texel that shows something behind the plane shows where that ends.
        const vec4 behind = over_point + dot(slope, first + 1) + vec4(0, slope, slope.x + slope.y) - inner_heights;
        const bool has_no_end = largest(behind) < kDepthRounding;
        const bool is_wall = all(bvec4(is_planar, hides_eye, over_plane > least_rise, has_no_end));
        is_behind_wall =
            any(bvec2(is_behind_wall, all(bvec3(is_wall, distance > -wall_reach.x, distance < wall_reach.y))));
        is_all_ceiling = all(bvec2(is_all_ceiling, is_ceiling));
    }
    // Past a wall's top its map shows the ground outside, so half of the texels may say nothing.
    const bool is_at_ceiling = all(bvec3(query.sight.is_in_crease, has_risen_ceiling, !has_own));
    // And at a wall's foot it shows the floor inside, which is the plane of the ground outside.
    const bool is_at_wall = is_behind_wall && (query.sight.is_in_crease || plane.slope_error == 0);
    return Creases(covered, !plane.is_facet && (is_all_ceiling || is_at_ceiling || is_at_wall));
}

// What is taken to be there where a level lacks the texels.
const Creases kUnknownCreases = Creases(true, false);

// These two are for a soft shadow, whose filter has no use for so many texels. `rows` are the taps' depths.
Creases creases_in(ShadowQuery query, Taps taps, mat4 rows) {
    if (query.group.type.storage == kDensePages && (views[taps.coord.view].flags & kViewSoft) != 0) {
        float floor = kNoCaster;
        [[unroll]] for (int i = 0; i < 4; ++i) floor = max(floor, slice_of(taps.pages.entries[i]).floor);
        [[unroll]] for (int y = 0; y < 4; ++y) rows[y] = mix(rows[y], vec4(kNoCaster), lessThan(rows[y], vec4(floor)));
    }
    const mat4 heights = (rows - taps.coord.depth) * (1 / taps.coord.depth_per_texel);
    return find_creases(query, taps.coord.view, heights, offset_of_first(taps));
}

Creases creases_at(ShadowQuery query, uint level) {
    Taps taps;
    if (!find_taps(query, level, taps)) return kUnknownCreases;
    return creases_in(query, taps, gather_taps(query.group.type.storage, taps));
}

#endif
