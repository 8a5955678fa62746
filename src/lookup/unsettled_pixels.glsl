// Sends rays from the pixels that upsampling has left unsettled. A workgroup takes a tile, and shares its pairs of a
// pixel and a lamp out.
#ifndef GNOMON_LOOKUP_UNSETTLED_PIXELS_GLSL
#define GNOMON_LOOKUP_UNSETTLED_PIXELS_GLSL

#include "lookup/lamp_tiles.glsl"
#include "lookup/pair_list.glsl"

const uint kThreads = 128;
layout(local_size_x = kThreads) in;

shared uint tile_lights[kPackedLights];

// The shader defines it.
void store_visibility(Pair pair, float visibility);

// All threads call it together. Returns how many there are.
uint load_pairs(uint ranks) {
    const uint rank = gl_LocalInvocationIndex;
    if (rank < ranks) {
        load_unsettled_pairs(rank);
        tile_lights[rank] = light_in(own_tile(), rank);
    }
    barrier();
    return count_pairs(ranks);
}

float traced_visibility(ivec2 pixel, uint light) {
    const float depth = depth_at(params.depths, clamp_to_viewport(params.depths, pixel));
    if (depth == kSkyDepth) return 1;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    if (!may_be_lit_by(light, receiver)) return 0;
    // A wire or a leaf has no even neighbours beside which an error would show.
    const int batches = receiver.surface.is_sliver ? kBatches / 2 : kBatches;
    return lamp_visibility(params.camera, light, receiver.surface, batches);
}

void settle_pairs(uint count) {
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < count; i += kThreads) {
        const Pair pair = nth_pair(i);
        const ivec2 pixel = pixel_in_tile(pair.number);
        if (!is_past_viewport(params.depths, pixel))
            store_visibility(pair, traced_visibility(pixel, tile_lights[pair.rank]));
    }
}

GNOMON_STATIC_ASSERT(kThreads >= kPackedLights);

#endif
