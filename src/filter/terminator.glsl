// The terminator problem: a facet that has turned from the light while its shading normals have not is shadowed by the
// facet before it, and shows as a step at the edge of a smooth mesh's own shadow.
#ifndef GNOMON_FILTER_TERMINATOR_GLSL
#define GNOMON_FILTER_TERMINATOR_GLSL

#include "filter/receiver.glsl"

const float kFacetAngle = 0.6; // radians: a sphere of 12 segments, with a little to spare

// Pixels over which normals are compared, since neighbours' may differ by less than their format can tell.
const int kTurnBaseline = 4;
const float kLeastTurn = 1e-5; // equal normals need not be 0 apart, since a GPU fuses normalising with subtracting

float greatest_terminator_bias(DepthBuffer depths, float pixel_size) {
    return kFacetAngle * size_of(viewport_of(depths)).y * pixel_size;
}

// Whether the next function could return anything but 0 among a block of pixels, from the shading normals alone.
bool may_need_terminator_bias(DepthBuffer depths, Rect pixels, vec3 toward) {
    if (!has_normals(depths)) return false;
    bool grazes = false;
    bool turns = false;
    const vec3 first = shading_normal(depths, pixels.low);
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const vec3 normal = corner == 0 ? first : shading_normal(depths, corner_of(pixels, corner));
        grazes = grazes || (dot(normal, toward) > 0 && dot(normal, toward) <= kFacetAngle);
        turns = turns || largest(abs(normal - first)) >= 0.5 * kLeastTurn;
    }
    return grazes && turns;
}

// About a facet's length, judged by how fast the shading normals turn from the receiver's own, which is `normal`.
float facet_length(DepthBuffer depths, Receiver receiver, vec3 normal) {
    float radius = 0; // of curvature
    [[unroll]] for (int axis = 0; axis < 2; ++axis) {
        ivec2 other = receiver.pixel;
        other[axis] += kTurnBaseline * receiver.side[axis];
        other = clamp_to_viewport(depths, other);
        const float depth = depth_at(depths, other);
        const float turn = distance(shading_normal(depths, other), normal);
        if (depth == kSkyDepth || turn < kLeastTurn) continue;
        const float estimate = distance(unproject(depths, other, depth).position, receiver.surface.offset) / turn;
        radius = radius == 0 ? estimate : min(radius, estimate);
    }
    return min(kFacetAngle * radius, greatest_terminator_bias(depths, receiver.surface.pixel_size));
}

// How far along the light to ignore casters; 0 where the problem does not arise. `facing` is the facet's cosine to the
// light, and `shading` its shading normal's.
float terminator_bias(Receiver receiver, float facing, float shading) {
    return facing > -kFacetAngle && shading > max(facing + kLeastFacing, 0) ? receiver.facet_length : 0;
}

#endif
