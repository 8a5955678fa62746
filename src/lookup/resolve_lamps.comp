#version 460
// Replaces what upsample_lamps has packed for the pixels that it left unsettled.
#include "lookup/unsettled_pixels.glsl"

layout(set = kHostSet, binding = kMaskBinding, rgba32ui) uniform uimage2D mask;

// Several threads may have lamps of one pixel, so they collect the bits that they change here.
shared uint changes[4][kPartPixels];

void store_visibility(uint number, uint rank, float visibility) {
    const uint count = own_light_count();
    const uvec4 old_bits = imageLoad(mask, pixel_in_part(number)) & pack_visibility(1, count, rank);
    const uvec4 change = old_bits ^ pack_visibility(visibility, count, rank);
    atomicOr(changes[rank * packed_bits(count) / 32][number], change.x | change.y | change.z | change.w);
}

void main() {
    const uint pairs = count_pairs(min(own_light_count(), kPackedLights) * kPartWords);
    if (pairs == 0) return;
    for (uint i = gl_LocalInvocationIndex; i < 4 * kPartPixels; i += kThreads)
        changes[i / kPartPixels][i % kPartPixels] = 0;
    barrier();
    settle_pairs(pairs);
    barrier();
    for (uint number = gl_LocalInvocationIndex; number < kPartPixels; number += kThreads) {
        const uvec4 change = uvec4(changes[0][number], changes[1][number], changes[2][number], changes[3][number]);
        if (change != uvec4(0))
            imageStore(mask, pixel_in_part(number), imageLoad(mask, pixel_in_part(number)) ^ change);
    }
}
