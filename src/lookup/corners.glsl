// A wide penumbra changes slowly from pixel to pixel, so a soft sun's rays are first sent only from blocks' corners.
#ifndef GNOMON_LOOKUP_CORNERS_GLSL
#define GNOMON_LOOKUP_CORNERS_GLSL

#include "lookup/blocks.glsl"

// Its heights are lengths in the world: the light's radius there. This one serves no pixel.
const Openness kNotTraced = Openness(0, 0, 0);

// A corner stands for the pixels round it, even if it faces away itself, so its plane must hide no ray. It rises at
// most this much for each height that a ray does, and steeper pixels send their own.
const float kSteepestCorner = 0.5;

// A corner's word has its two shares, and above them its lowest height as the high bits of a float.
const int kShareBits = 10;

uint pack_corner(Openness open) {
    const uvec2 shares = uvec2(vec2(open.if_clear, open.if_hidden) * low_bits(kShareBits) + 0.5);
    const uint without_sign = floatBitsToUint(open.lowest) << 1;
    return shares.x | (shares.y << kShareBits) | (without_sign & ~low_bits(2 * kShareBits));
}

Openness load_corner(uint array, ivec2 corner) {
    const uint word = blocks().words[word_of(array, corner)];
    const vec2 shares = vec2(uvec2(word, word >> kShareBits) & low_bits(kShareBits)) / low_bits(kShareBits);
    return Openness(shares.x, shares.y, uintBitsToFloat((word & ~low_bits(2 * kShareBits)) >> 1));
}

void store_corner(uint array, ivec2 corner, Openness open) {
    blocks().words[word_of(array, corner)] = pack_corner(open);
}

vec3 point_of_corner(ivec2 corner) {
    const ivec2 pixel = pixel_of_corner(corner);
    return unproject(params.depths, pixel, depth_at(params.depths, pixel)).position;
}

// How far a shadow's edge shifts between two points.
float distance_across_light(vec3 a, vec3 b) {
    const vec3 step = in_light_axes(params.light, b - a);
    return length(vec3(step.xy, step.z * lights[params.light].size));
}

#endif
