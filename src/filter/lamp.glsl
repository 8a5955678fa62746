// A lamp as one receiver sees it, and the rays between them.
//
// The lamp is flat: a sphere is a disc that faces the receiver, and a tube a ribbon that does. With its centre as the
// origin, the ray from the receiver P to its point S passes through (P + uS) / (1 + u). So a map shows that place in
// the direction P + uS, whichever face that is in. u is the *ratio* of its distances from the two ends: 0 at the
// receiver, and without bound at the lamp. A caster has the ratio that a ray would have there.
#ifndef GNOMON_FILTER_LAMP_GLSL
#define GNOMON_FILTER_LAMP_GLSL

#include "filter/contact.glsl"
#include "filter/light_shape.glsl"

// From the lamp's centre to the middles of two of its sides, in world axes.
mat2x3 half_edges_of(uint light, vec3 from_light) {
    const uint shape = lights[light].shape;
    const float size = lights[light].size;
    const vec3 ray = normalize(from_light);
    const vec3 first = lights[light].half_edges[0].xyz;
    const vec3 any_side = cross(ray, abs(ray.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0));
    const vec3 side = normalize(cross(ray, first) + 1e-6 * any_side);
    const vec3 second = shape == kRectangle ? lights[light].half_edges[1].xyz : side * lights[light].narrowness;
    return mat2x3(shape == kSphere ? cross(ray, side) : first, second) * size;
}

// The most that a linear function reaches on a lamp, from its values at the ends of the half-edges.
float most_on_lamp(bool is_round, vec2 values) {
    return is_round ? length(values) : abs(values.x) + abs(values.y);
}

// As toward_light(). A surface that faces away from the centre of a rectangle or a tube may still see a part of it, so
// for those it is toward the part that is highest over the surface.
vec3 toward_lit_side(uint light_kind, uint camera, uint light, vec3 offset, vec3 normal) {
    const vec3 toward = toward_light(light_kind, camera, light, offset);
    if (light_kind == kLocalLight && lights[light].shape != kSphere && toward != vec3(0)) {
        const vec3 from_light = offset - offset_of_light(camera, light);
        const mat2x3 edges = half_edges_of(light, from_light);
        return normalize(edges * sign(normal * edges) - from_light);
    }
    return toward;
}

// The receiver hides the points of the lamp at which the dot product with `tilt` is under -`clearance`.
struct Horizon {
    vec2 tilt;
    float clearance;
};

Horizon horizon_of(mat2x3 edges, vec3 from_light, Surface surface) {
    const float clearance = -dot(surface.normal, from_light);
    const float least = (surface.is_flat ? kLeastFacing : kLeastRoughFacing) * length(from_light);
    const bool is_sure = surface.is_flat && surface.terminator_bias == 0;
    return Horizon(surface.normal * edges, is_sure ? clearance : max(clearance, least));
}

float share_over(Horizon horizon, bool is_round) {
    const float reach = most_on_lamp(is_round, horizon.tilt);
    if (abs(horizon.clearance) >= reach) return float(horizon.clearance > 0);
    const float x = horizon.clearance / reach;
    if (is_round) return 0.5 + (x * sqrt(1 - x * x) + asin(x)) / 3.1415927;
    // Across a square the share grows as a parabola, then as a line, and then as a parabola again.
    const float bend = max(min(abs(horizon.tilt.x), abs(horizon.tilt.y)) / reach, 0.01);
    const vec2 past = max(1 - abs(x) - vec2(0, 2 * bend), 0);
    const float under = (past.x * past.x - past.y * past.y) / (8 * bend * (1 - bend));
    return x > 0 ? 1 - under : under;
}

// How far aside rays go for each unit of ratio, as a tangent along either axis of the face. Heights, which are as in
// bands.glsl, are ratios times this and the focal length; so it is also the height of a texel toward the light.
float spread_of(ShadowQuery query) {
    const float tangent = largest(abs(query.point.xy));
    return lights[light_of_face(query.group.index)].size * query.point.z * sqrt(1 + tangent * tangent);
}

// In the axes of the receiver's face, and in units of its z.
struct LampRays {
    uint face;
    bool marked;
    bool is_round;
    vec3 point; // as in ShadowQuery
    mat2x3 edges;
    float spread;
    vec2 own_rise;     // the ratio of the receiver's own plane under the ray to each edge, over the ray's
    float own_error;   // in texels
    float slope_error; // as in ReceiverPlane
    int batches;
    vec2 noise;
};

vec3 origin_of(LampRays rays) {
    return vec3(rays.point.xy, 1);
}

// A plane is a vector whose dot product with a direction is its ratio there, plus 1. This one has `depth` at a tangent,
// and `slope` more for each unit of that; both are in units of the receiver's depth.
vec3 plane_through(vec2 tangent, float depth, vec2 slope) {
    return vec3(slope, depth - dot(slope, tangent));
}

// `edges` are as half_edges_of() gives them. `batches` is a power of two; a host that wants noise gets one.
LampRays start_lamp_rays(ShadowQuery query, mat2x3 edges, Surface surface, int batches) {
    const uint face = query.group.index;
    const uint light = light_of_face(face);
    const mat3 axes = mat3(light_axis(light, 0), light_axis(light, 1), light_axis(light, 2));
    [[unroll]] for (int i = 0; i < 2; ++i) edges[i] = to_face_axes(edges[i] * axes, side_of_face(face)) * query.point.z;
    const vec2 slope = query.plane.slope;
    const vec2 own_rise = slope == vec2(0) ? vec2(0) : plane_through(query.point.xy, 1, slope) * edges;
    // The middle of a texel may be higher than where a ray is.
    const float own_error = kSoftBiasTexels + 0.55 * (abs(slope.x) + abs(slope.y));
    if (frame.noise_seed != 0) batches = 1;
    return LampRays(face, query.marked, lights[light].shape == kSphere, query.point, edges, spread_of(query), own_rise,
                    own_error, query.plane.slope_error, batches, surface.noise * vec2(1, kBatches >> findMSB(batches)));
}

#endif
