#version 460
// Replaces what upsample_lamps has packed for the pixels that it left unsettled.
#include "lookup/unsettled_pixels.glsl"

layout(set = kHostSet, binding = kMaskBinding, rgba32ui) uniform uimage2D mask;

// Several threads may have lamps of one pixel. They collect the bits that they change, and the last of them writes it.
shared uint changes[4][kTilePixels];
shared uint lamps_left[kTilePixels];

void store_visibility(Pair pair, float visibility) {
    const uint count = light_count(own_tile());
    uvec4 bits = imageLoad(mask, pixel_in_tile(pair.number));
    const uvec4 change = (bits & pack_visibility(1, count, pair.rank)) ^ pack_visibility(visibility, count, pair.rank);
    atomicOr(changes[pair.rank * packed_bits(count) / 32][pair.number], change.x | change.y | change.z | change.w);
    groupMemoryBarrier();
    if (atomicAdd(lamps_left[pair.number], -1) != 1) return;
    groupMemoryBarrier();
    [[unroll]] for (int i = 0; i < 4; ++i) bits[i] ^= atomicOr(changes[i][pair.number], 0);
    imageStore(mask, pixel_in_tile(pair.number), bits);
}

void main() {
    const uint ranks = min(light_count(own_tile()), kPackedLights);
    const uint pairs = load_pairs(ranks);
    if (pairs == 0) return;
    for (uint number = gl_LocalInvocationIndex; number < kTilePixels; number += kThreads) {
        uint lamps = 0;
        for (uint rank = 0; rank < ranks; ++rank) lamps += uint(has_pair(Pair(number, rank)));
        lamps_left[number] = lamps;
        [[unroll]] for (int i = 0; i < 4; ++i) changes[i][number] = 0;
    }
    barrier();
    settle_pairs(pairs);
}
