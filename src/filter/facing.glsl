// Whether a pixel's surface faces a light. A sheet has one depth for both of its sides, so no map can tell.
#ifndef GNOMON_FILTER_FACING_GLSL
#define GNOMON_FILTER_FACING_GLSL

#include "filter/terminator.glsl"

const float kLeastFlatAgreement = 0.99995;  // the cosine between a triangle's normal and a shading one that is the same
const vec2 kSmoothTurns = vec2(1e-3, 0.35); // how far unit normals are apart
const float kMostSmoothGap = 4;             // in pixels: a neighbour that is further off is on another part

// Whether the shading normals turn a little from a pixel to those beside it, as on a mesh that is shaded as if smooth.
bool is_shaded_smooth(DepthBuffer depths, Receiver receiver) {
    const Surface surface = receiver.surface;
    bool is_smooth = false;
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        ivec2 other = receiver.pixel;
        other[axis] += receiver.side[axis];
        other = clamp_to_viewport(depths, other);
        const float turn = distance(shading_normal(depths, other), surface.normal);
        if (turn < kSmoothTurns.x || turn > kSmoothTurns.y) continue;
        const float gap = distance(unproject(depths, other, depth_at(depths, other)).position, surface.offset);
        is_smooth = is_smooth || gap < kMostSmoothGap * surface.pixel_size;
    }
    return is_smooth;
}

// Finds what only a surface that grazes a light or faces away from it needs. With many lights, call it first.
void compare_normals(DepthBuffer depths, inout Receiver receiver) {
    const Surface surface = receiver.surface;
    const uint margin_bits = 0xff000000u;
    receiver.has_compared_normals = true;
    if (!has_normals(depths)) return;
    if (surface.is_flat) {
        const vec3 normal = shading_normal(depths, receiver.pixel);
        receiver.facing = pack_direction(normal);
        if (dot(normal, surface.normal) < kLeastFlatAgreement)
            receiver.facet_length = facet_length(depths, receiver, normal);
    } else if ((receiver.facing & margin_bits) != 0 && !is_shaded_smooth(depths, receiver)) {
        receiver.facing &= ~margin_bits;
    }
}

// Sets its terminator bias too.
bool may_face(DepthBuffer depths, vec3 toward, inout Receiver receiver) {
    const float facing = dot(receiver.surface.normal, toward);
    if (facing > 4 * kLeastFacing) return true;

    if (!receiver.has_compared_normals) compare_normals(depths, receiver);
    const vec4 second = unpackSnorm4x8(receiver.facing);
    const float second_facing = dot(second.xyz, toward);
    if (!receiver.surface.is_flat) return facing > 0 || max(facing, second_facing - kLeastFacing) > -second.w;
    receiver.surface.terminator_bias = terminator_bias(receiver, facing, second_facing);
    return facing > 0 || receiver.surface.terminator_bias != 0;
}

// For a light that is `toward` the receiver, or zero if out of reach. A two-sided one is turned to face it.
bool may_be_lit(DepthBuffer depths, vec3 toward, inout Receiver receiver) {
    if (toward == vec3(0)) return false;
    if (may_face(depths, toward, receiver)) return true;
    if ((depths.flags & kDepthsTwoSided) == 0) return false;
    receiver.surface.normal = -receiver.surface.normal;
    receiver.surface.sight = kNotSeen;
    return true;
}

#endif
