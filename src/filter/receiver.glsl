// Recovers the plane of the surface at a pixel from the depth buffer, and how far to trust it. The bias follows from
// these, so nobody has to set one.
#ifndef GNOMON_FILTER_RECEIVER_GLSL
#define GNOMON_FILTER_RECEIVER_GLSL

#include "filter/surface.glsl"
#include "views/depth_buffer.glsl"

layout(set = kHostSet, binding = kNormalsBinding) uniform sampler2D normal_image;

// Whether they may be octahedral or turned. Only asking would slow a hard sun's mask by a tenth.
layout(constant_id = 2) const bool kDecodesNormals = false;

// In pixels.
const float kFlatMiss = 0.005;
const float kSteepestGuess = 8;    // depth per pixel that is believed without a second neighbour's support
const float kMostCreaseMiss = 0.5; // what is rougher is foliage or rubble
const float kLeastCreaseBulge = 0.02;
const float kLeastOutlineBulge = 1;
const float kMostTellingMiss = 1.5; // depths that stray further say nothing of the normal

const float kLeastAgreement = 0.985; // the cosine between two normals
const float kMissErrors = 1.5;       // depths' errors that the line through three of them may miss by

struct Receiver {
    Surface surface; // its normal is toward the camera
    ivec2 pixel;
    ivec2 side; // which way, along x and y, the neighbours on the same surface are
    // A second opinion, through packSnorm4x8(): a normal and a margin. A surface that shows no plane faces away from a
    // light only if both of its normals do, with cosines under minus that. For a flat one it is the shading normal.
    uint facing;
    float facet_length;        // 0 unless it is flat, and shaded as if it were not
    bool has_compared_normals; // until then, the last two are not complete
};

bool has_normals(DepthBuffer depths) {
    return (depths.flags & kDepthsHaveNormals) != 0;
}

vec3 shading_normal(DepthBuffer depths, ivec2 pixel) {
    vec3 normal = texelFetch(normal_image, clamp_to_viewport(depths, pixel), 0).xyz;
    if ((depths.flags & kDepthsUnsignedNormals) != 0) normal = normal * 2 - 1;
    // Cigolle and others, "A Survey of Efficient Representations for Independent Unit Vectors".
    if (kDecodesNormals && (depths.flags & kDepthsOctahedralNormals) != 0) {
        normal.z = 1 - abs(normal.x) - abs(normal.y);
        normal.xy += mix(vec2(1), vec2(-1), lessThan(normal.xy, vec2(0))) * min(normal.z, 0);
    }
    if (kDecodesNormals && (depths.flags & kDepthsTurnedNormals) != 0) {
        const vec4 turn = depths.normal_turn;
        normal += 2 * cross(turn.xyz, cross(turn.xyz, normal) + turn.w * normal);
        if ((depths.flags & kDepthsNegatedNormals) != 0) normal = -normal;
    }
    return normal * inversesqrt(max(dot(normal, normal), 1e-12));
}

struct DepthSlope {
    float change; // for each pixel
    float miss;   // by how much the neighbours' line passes the pixel's own depth
    vec2 bulges;  // how much nearer the eye than the pixel the two next to it are together, and the two beyond them
    int side;
};

// Depth is linear across a triangle on screen. So of the two sides of a pixel, the one whose next two depths point
// straight at the pixel's own is on the same triangle.
DepthSlope depth_slope(DepthBuffer depths, ivec2 pixel, float depth, ivec2 axis) {
    const int places[4] = {-2, -1, 1, 2};
    vec4 steps;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        steps[i] = depth_at(depths, clamp_to_viewport(depths, pixel + axis * places[i])) - depth;
    }
    const ivec2 before = (pixel - depths.viewport.xy) * axis;
    const ivec2 after = (depths.viewport.zw - pixel) * axis;
    const float off_screen_miss = 2; // more than any two depths differ
    const float miss_before = before.x + before.y < 2 ? off_screen_miss : abs(2 * steps[1] - steps[0]);
    const float miss_after = after.x + after.y < 2 ? off_screen_miss : abs(2 * steps[2] - steps[3]);
    // On a surface two pixels wide both sides miss, and the nearer neighbour is the one that is on it.
    const vec2 misses = vec2(miss_before, miss_after);
    const vec2 scores = misses + min(0.125 * abs(steps.yz), 16 * misses);
    // At the screen's border, whatever bends may be a crease.
    const vec2 bulges =
        largest(misses) == off_screen_miss ? vec2(min(miss_before, miss_after)) : (steps.xy + steps.wz) * sign(depth);
    return scores.x < scores.y ? DepthSlope(-steps[1], miss_before, bulges, -1)
                               : DepthSlope(steps[2], miss_after, bulges, 1);
}

// How far a pixel's point may be from its surface, whichever way that faces.
float position_error(DepthBuffer depths, ivec2 pixel, float depth) {
    return distance(unproject(depths, pixel, depth + depth_error_at(depths, depth) / kLeastRoughFacing).position,
                    unproject(depths, pixel, depth).position);
}

// The second opinion for a pixel that shows no plane. A leaf's shading normal is its own. A coarse wire's, or a
// careless model's, can face away while its triangle is lit, so where the depths say anything they must agree. `guess`
// is their normal, and they `miss` its plane by so many pixels. compare_normals() takes the margin away from one that
// is not shaded smooth.
vec4 second_opinion(vec3 normal, vec3 guess, float miss, bool is_at_outline) {
    const bool agrees = dot(guess, normal) > kLeastAgreement && !is_at_outline;
    return vec4(miss < kMostTellingMiss ? guess : normal, agrees ? 0 : 1);
}

Receiver find_receiver(DepthBuffer depths, ivec2 pixel, float depth) {
    const PixelPoint point = unproject(depths, pixel, depth);
    const vec3 deeper = point_derivative(depths, point.position, 2);
    const float pixels_per_depth = length(deeper);

    const float error = depth_error_at(depths, depth);
    const DepthSlope along_x = depth_slope(depths, pixel, depth, ivec2(1, 0));
    const DepthSlope along_y = depth_slope(depths, pixel, depth, ivec2(0, 1));
    const ivec2 side = ivec2(along_x.side, along_y.side);
    vec2 slopes = vec2(along_x.change, along_y.change);
    const vec2 misses = max(vec2(along_x.miss, along_y.miss) - kMissErrors * error, 0) * pixels_per_depth;

    // A steep slope that the next pixel does not bear out is a jump to another surface: this one is a wire or a leaf.
    const bvec2 jumps = greaterThan(min(misses * 2, abs(slopes) * pixels_per_depth), vec2(kSteepestGuess));
    slopes = mix(slopes, vec2(0), jumps);

    vec3 normal = normal_from_slope(depths, point.position, slopes);

    // These are in pixels, at right angles to the plane.
    const float per_depth = abs(dot(normal, deeper));
    const float quantisation = error * per_depth;
    const float miss = any(jumps) ? kSteepestGuess : largest(misses) * per_depth / pixels_per_depth + quantisation;
    const bool is_flat = miss < kFlatMiss;
    const vec4 bulges = vec4(along_x.bulges, along_y.bulges) * per_depth;
    const bool is_in_crease = largest(bulges) > kLeastCreaseBulge + 4 * quantisation && miss < kMostCreaseMiss;

    Surface surface = Surface(point.position, point.pixel_size, normal, (kLeastError + quantisation) * point.pixel_size,
                              is_flat, any(jumps),
                              Sight(pack_direction(direction_to_eye(depths, point.position, depth)), is_in_crease,
                                    largest(bulges) > kLeastOutlineBulge + 4 * quantisation),
                              0, (depths.flags & kDepthsMarked) != 0, noise_at(pixel));
    vec4 facing = vec4(normal, 2 * miss);
    if (!is_flat && has_normals(depths)) {
        surface.normal = shading_normal(depths, pixel);
        facing = second_opinion(surface.normal, normal, miss, smallest(bulges) < -kLeastOutlineBulge);
        // Where the depths are too coarse to show a plane, the bias that they need would let light through it.
        if (quantisation > 3 * kLeastError) facing = vec4(surface.normal, 0);
    }
    return Receiver(surface, pixel, side, packSnorm4x8(facing), 0, false);
}

#endif
