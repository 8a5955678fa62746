// Whether a pixel's surface faces a light. A sheet has one depth for both of its sides, so no map can tell.
#ifndef GNOMON_FILTER_FACING_GLSL
#define GNOMON_FILTER_FACING_GLSL

#include "filter/terminator.glsl"

const float kMostTellingMiss = 1.5;         // in pixels: depths that stray further say nothing of the normal
const float kLeastAgreement = 0.985;        // the cosine between two normals
const vec2 kSmoothTurns = vec2(1e-3, 0.35); // how far unit normals are apart

// Whether the shading normals turn a little from a pixel to those beside it, as on a mesh that is shaded as if smooth.
bool is_shaded_smooth(DepthBuffer depths, Receiver receiver) {
    const vec3 normal = receiver.surface.normal;
    const vec2 turns = vec2(distance(shading_normal(depths, receiver.pixel + ivec2(receiver.side.x, 0)), normal),
                            distance(shading_normal(depths, receiver.pixel + ivec2(0, receiver.side.y)), normal));
    return any(equal(clamp(turns, kSmoothTurns.x, kSmoothTurns.y), turns));
}

// For a pixel that shows no plane, and whose normal faces away. A leaf's shading normal is its own. A coarse wire's, or
// a careless model's, can face away while its triangle is lit, so where the depths say anything they must agree.
bool is_sure_to_face_away(DepthBuffer depths, Receiver receiver, vec3 toward) {
    const Surface surface = receiver.surface;
    if (!has_normals(depths)) return dot(surface.normal, toward) < -2 * receiver.miss;
    // Where the depths are too coarse to show a plane, the bias that they need would let light through it.
    if (surface.error > 4 * kLeastError * surface.pixel_size) return true;

    const vec3 guess = unpack_direction(receiver.guess);
    if (receiver.miss < kMostTellingMiss && dot(guess, toward) > kLeastFacing) return false;
    const bool agrees = dot(guess, surface.normal) > kLeastAgreement && !receiver.is_at_outline;
    return agrees || !is_shaded_smooth(depths, receiver);
}

// For a light that is `toward` the receiver, or zero if out of reach. Sets its terminator bias too.
bool may_be_lit(DepthBuffer depths, vec3 toward, inout Receiver receiver) {
    if (toward == vec3(0)) return false;
    if (receiver.surface.is_flat) receiver.surface.terminator_bias = terminator_bias(depths, receiver, toward);
    if (receiver.surface.terminator_bias != 0 || dot(receiver.surface.normal, toward) > 0) return true;
    return !receiver.surface.is_flat && !is_sure_to_face_away(depths, receiver, toward);
}

#endif
