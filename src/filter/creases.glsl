// Which surface each texel round a receiver lies on. A depth test alone cannot tell the lit side of a crease, which
// rises over the receiver's plane beside it, from a ceiling, which lies over the receiver itself. So each quad of the
// 4 x 4 texels gives a plane, and that is followed back to the point. Lengths here are in texels.
#ifndef GNOMON_FILTER_CREASES_GLSL
#define GNOMON_FILTER_CREASES_GLSL

#include "filter/query.glsl"
#include "maps/read_depths.glsl"

const float kCliffTexels = 32; // a greater step between neighbours is from one surface to another
const float kMostTwist = 0.3;  // of a quad that is one surface
const float kOwnTexels = 0.25; // the receiver's own are this near to its plane

// At right angles to a plane, how far under and over the point it may pass to be a ceiling. A caster that is simplified
// steps back under it.
const vec2 kCeilingReach = vec2(0.6, 2);
const float kEyeTexels = 8;

// How far over the receiver's plane the other side of a crease must have risen to be told from it.
float least_crease_rise(ShadowQuery query) {
    return query.is_in_crease && query.plane.slope_error == 0 ? kDepthRounding : 0.7;
}

// The heights of the four texels round a point over its plane, from those over the point itself. That is `along` from
// the first toward the last.
vec4 over_receiver(ReceiverPlane plane, vec4 heights, vec2 along) {
    return heights - plane.slope.x * (vec4(0, 1, 0, 1) - along.x) - plane.slope.y * (vec4(0, 0, 1, 1) - along.y);
}

// Nothing lies between a receiver and the eye, so it is on the eye's side of every surface next to it. That tells where
// heights are too close to. The plane passes `over_point`, and `eye` is in the map's axes.
bool hides_eye(float over_point, vec2 slope, vec3 eye) {
    return over_point + kEyeTexels * (dot(slope, eye.xy) - eye.z) > kDepthRounding;
}

struct Creases {
    bool covered;       // some inner texel is on a caster that would cover the point if it went on so far
    bool under_ceiling; // however close that is
};

// The heights over the point of the quad that lies `outward` from its inner texel: of that, of those beside it along x
// and along y, and of the last.
vec4 heights_of_quad(ShadowQuery query, MapCoord coord, PageQuad pages, ivec2 inner, ivec2 outward) {
    ivec2 texels[4];
    [[unroll]] for (int i = 0; i < 4; ++i) texels[i] = inner + outward * place_in_quad(i);
    const vec4 depths = depths_among(query.group.type.storage, coord.view, pages, texels);
    const float lowest = -1e4;
    return max((max(depths, -1e18) - coord.depth) / coord.depth_per_texel, lowest);
}

// `coord` has the receiver's depth bias. A loop that reads the texels again keeps this rare work from taking registers
// that every look-up would pay for.
Creases find_creases(ShadowQuery query, MapCoord coord) {
    const ViewType type = query.group.type;
    const ReceiverPlane plane = query.plane;
    const ivec2 first = first_of_taps(query, coord);
    PageQuad pages;
    if (is_in_pool(type.storage, coord.view) &&
        !find_page_quad(type, coord.view, Rect(first, first + 3), query.marked, pages))
        return Creases(true, false);

    const vec3 eye = toward_eye_in(query, coord.view);
    bool covered = false;
    bool has_own = false;
    bool has_risen_ceiling = false;
    bool is_all_ceiling = true;
    [[dont_unroll]] for (uint quad = 0; quad < 4; ++quad) {
        const ivec2 inner = first + 1 + place_in_quad(quad);
        const ivec2 outward = 2 * place_in_quad(quad) - 1;
        const vec4 heights = heights_of_quad(query, coord, pages, inner, outward);
        const vec2 steps = heights.yz - heights.x;
        const vec2 slope = clamp(steps, -kCliffTexels, kCliffTexels) * outward;
        const vec2 offset = inner + 0.5 - coord.texel;
        const float over_point = heights.x - dot(slope, offset);
        const float over_plane = heights.x - dot(plane.slope, offset);
        const float distance = over_point * inversesqrt(1 + dot(slope, slope));

        const bool is_planar =
            max(abs(heights.w - heights.y - steps.y) / kMostTwist, largest(abs(steps)) / kCliffTexels) < 1;
        const bool is_near = clamp(distance, -kCeilingReach.x, kCeilingReach.y) == distance;
        const bool is_ceiling = all(bvec3(is_planar, is_near, hides_eye(over_point, slope, eye)));
        covered = covered || min(over_point / 1.5, over_plane) > least_caster_height(plane);
        has_own = has_own || all(bvec3(is_planar, !is_ceiling, abs(over_plane) < kOwnTexels + plane.slope_error));
        has_risen_ceiling = has_risen_ceiling || all(bvec2(is_ceiling, over_plane > least_crease_rise(query)));
        is_all_ceiling = is_all_ceiling && is_ceiling;
    }
    // Past a wall's top its map shows the ground outside, so half of the texels may say nothing.
    return Creases(covered,
                   !plane.is_facet && (is_all_ceiling || (query.is_in_crease && has_risen_ceiling && !has_own)));
}

#endif
