// A point to be lit, and the depth bias that follows from what is known of it. Nobody has to set one.
#ifndef GNOMON_FILTER_SURFACE_GLSL
#define GNOMON_FILTER_SURFACE_GLSL

#include "views/frame.glsl"

// To a 127th, for directions that are seldom needed but would take three registers for all of a look-up.
uint pack_direction(vec3 direction) {
    return packSnorm4x8(vec4(direction, 0));
}

vec3 unpack_direction(uint word) {
    return unpackSnorm4x8(word).xyz;
}

// What the depth buffer adds to what is known of a point.
struct Sight {
    uint toward_eye;    // through pack_direction(); zero unless the camera is known to see it
    bool is_in_crease;  // a surface next to it on screen is in front of its plane
    bool is_overlapped; // such a one stands well in front
};

const Sight kNotSeen = Sight(0, false, false);

// In world axes and units.
struct Surface {
    vec3 offset;
    float pixel_size;
    vec3 normal;    // unit length; zero in the air
    float error;    // how far the true surface may be from that plane, nearby
    bool is_flat;   // otherwise the normal is a guess
    bool is_sliver; // a pixel or two wide, as a wire or a far leaf is
    Sight sight;
    float terminator_bias; // how far toward the light to ignore casters
    bool marked;           // its pages were requested, so they hold all their casters there
    vec2 noise;            // from 0 to 1
};

Surface point_in_air(vec3 offset, float pixel_size, float error, bool marked) {
    return Surface(offset, pixel_size, vec3(0), error, false, false, kNotSeen, 0, marked, vec2(0));
}

// In pixels: the host's rasteriser snaps vertices too.
const float kLeastError = 0.015;

// The cosine to the light under which a plane is too near edge-on to follow.
const float kLeastFacing = 0.01;
const float kLeastRoughFacing = 0.15;

// In texels: what is no further than this from a plane is on it.
const float kDepthRounding = 0.025;

const float kRoughSlopeError = 0.2;

// A receiver as a map sees it, for a receiver-plane depth bias.
struct ReceiverPlane {
    vec2 slope;
    float slope_error; // how much steeper the true surface may be
    float depth_bias;  // toward the light, in world units
    bool is_facet;     // of a smooth mesh, near its terminator: it is shaded as if it were not so steep
};

const ReceiverPlane kNoPlane = ReceiverPlane(vec2(0), 0, 0, false);

// `normal` is in the map's axes, with z toward the light.
ReceiverPlane receiver_plane(Surface surface, vec3 normal) {
    if (normal == vec3(0)) return ReceiverPlane(vec2(0), 0, surface.error, false);
    const float facing = max(normal.z, surface.is_flat ? kLeastFacing : kLeastRoughFacing);
    return ReceiverPlane(-normal.xy / facing, surface.is_flat ? 0 : kRoughSlopeError,
                         surface.error / facing + surface.terminator_bias, surface.terminator_bias != 0);
}

// In texels. What is lower over the receiver's plane may be the next triangle of its own surface.
float least_caster_height(ReceiverPlane plane) {
    return plane.slope_error != 0 ? 0.55 : 0.4;
}

// A map cannot show such a surface, so a light with a size would shine through it. It gets a hundredth of that at most.
bool is_edge_on(ReceiverPlane plane) {
    return !plane.is_facet && plane.slope_error == 0 && length(plane.slope) * kLeastFacing > 0.999;
}

// How far the receiver may rise, `offset` to the side. Following its plane only upward keeps a wrong guess at it from
// darkening anything.
vec2 rise_along_axes(ReceiverPlane plane, vec2 offset) {
    return max(plane.slope * offset, 0) + plane.slope_error * abs(offset);
}

// Two low-discrepancy patterns over the screen: Jimenez's interleaved gradient, and Roberts's R2.
vec2 noise_at(vec2 pixel) {
    const vec2 still =
        vec2(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))), dot(pixel, vec2(0.7548777, 0.5698403)));
    return fract(still + (frame.noise_seed % 1024) * vec2(0.618034, 0.414214));
}

#endif
