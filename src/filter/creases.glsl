// Which surface each texel round a receiver lies on. A depth test alone cannot tell the lit side of a crease, which
// rises over the receiver's plane beside it, from a ceiling, which lies over the receiver itself. So each quad of the
// 4 x 4 texels gives a plane, and that is followed back to the point.
#ifndef GNOMON_FILTER_CREASES_GLSL
#define GNOMON_FILTER_CREASES_GLSL

#include "filter/query.glsl"

// All are in texels. A greater step between neighbours is from one surface to another.
const float kCliffTexels = 32;
const float kLowestHeight = -1e4; // in place of anything lower
const float kMostTwist = 0.3;     // of a quad that is one surface

// Each vector has a number for each quad, in the order of place_in_quad(). Heights are toward the light.
struct QuadPlanes {
    vec4 over_point;    // of the plane
    vec4 over_receiver; // of the quad's innermost texel, over the receiver's plane
    vec4 slope_x;
    vec4 slope_y;
    vec4 is_planar; // 0 or 1
};

// `heights` are the texels' rows, over the point. That is `along` from the first of the inner four toward the last.
QuadPlanes quad_planes(mat4 heights, vec2 along, ReceiverPlane receiver) {
    const vec4 inner = vec4(heights[1].yz, heights[2].yz);
    const vec4 out_x = vec4(heights[1].xw, heights[2].xw) - inner;
    const vec4 out_y = vec4(heights[0].yz, heights[3].yz) - inner;
    const vec4 twist = vec4(heights[0].xw, heights[3].xw) - inner - out_x - out_y;
    const vec4 steps = abs(out_x) + abs(out_y);

    const vec4 x = vec4(0, 1, 0, 1) - along.x;
    const vec4 y = vec4(0, 0, 1, 1) - along.y;
    const vec4 slope_x = clamp(out_x, -kCliffTexels, kCliffTexels) * vec4(-1, 1, -1, 1);
    const vec4 slope_y = clamp(out_y, -kCliffTexels, kCliffTexels) * vec4(-1, -1, 1, 1);
    return QuadPlanes(inner - slope_x * x - slope_y * y, inner - receiver.slope.x * x - receiver.slope.y * y, slope_x,
                      slope_y, step(abs(twist), vec4(kMostTwist)) * step(steps, vec4(kCliffTexels)));
}

// Whether any inner texel is on a caster that would cover the point if it went on so far.
bool any_covers(QuadPlanes planes, ReceiverPlane receiver) {
    return largest(min(planes.over_point, planes.over_receiver - receiver.slope_error)) > least_caster_height(receiver);
}

// In texels at right angles to a plane: how far under and over the point it may pass to be a ceiling. A caster that is
// simplified steps back under it.
const vec2 kCeilingReach = vec2(0.6, 2);
const float kEyeTexels = 8;

const float kOwnTexels = 0.25; // the receiver's own are this near to its plane

// How far over that plane the other side of a crease must have risen to be told from it.
float least_crease_rise(ReceiverPlane receiver) {
    return receiver.slope_error != 0 ? 1 : kDepthRounding;
}

// Whether the receiver is right under a surface, however close. Nothing lies between it and the eye, so it is on the
// eye's side of every surface next to it: that tells where heights are too near to.
bool is_under_ceiling(QuadPlanes planes, ShadowQuery query) {
    const ReceiverPlane receiver = query.plane;
    const vec3 eye = kEyeTexels * query.toward_eye;
    const vec4 over_eye = planes.over_point + planes.slope_x * eye.x + planes.slope_y * eye.y - eye.z;
    const vec4 distance =
        planes.over_point * inversesqrt(1 + planes.slope_x * planes.slope_x + planes.slope_y * planes.slope_y);
    const vec4 is_ceiling = planes.is_planar * step(kDepthRounding, over_eye) * step(-kCeilingReach.x, distance) *
                            step(distance, vec4(kCeilingReach.y));
    if (receiver.is_facet) return false;
    if (smallest(is_ceiling) != 0) return true;

    // Past a wall's top its map shows the ground outside, and those texels say nothing of the wall.

    const vec4 is_own =
        (planes.is_planar - is_ceiling) * step(abs(planes.over_receiver), vec4(kOwnTexels + receiver.slope_error));
    return query.is_in_crease &&
           largest(is_ceiling * step(least_crease_rise(receiver), planes.over_receiver)) > largest(is_own);
}

#endif
