// Sends rays from the pixels that upsampling has left unsettled. A workgroup takes a part of a tile, and shares its
// pairs of a pixel and a lamp out. The shader defines store_visibility().
#ifndef GNOMON_LOOKUP_UNSETTLED_PIXELS_GLSL
#define GNOMON_LOOKUP_UNSETTLED_PIXELS_GLSL

#include "lookup/lamp_tiles.glsl"

const uint kPartPixels = kTilePixels / kLampTileParts;
const uint kPartWords = kPartPixels / 32;
const uint kThreads = 64;
layout(local_size_x = kThreads) in;

shared uint unsettled[kPackedLights * kPartWords];
shared uint ends[kPackedLights * kPartWords]; // for each of those words, the bits in it and in all before it
shared uint tile_lights[kPackedLights];

// In the next two, `number` counts within the part.
void store_visibility(uint number, uint rank, float visibility);

ivec2 pixel_in_part(uint number) {
    return first_pixel_of(ivec2(gl_WorkGroupID.xy)) + place_in_tile(gl_WorkGroupID.z * kPartPixels + number);
}

uint own_light_count() {
    return light_count(ivec2(gl_WorkGroupID.xy));
}

// All threads call it together.
uint count_pairs(uint words) {
    const ivec2 tile = ivec2(gl_WorkGroupID.xy);
    for (uint word = gl_LocalInvocationIndex; word < words; word += kThreads)
        unsettled[word] =
            lamp_tile(tile, word / kPartWords).at.unsettled[gl_WorkGroupID.z * kPartWords + word % kPartWords];
    barrier();
    for (uint word = gl_LocalInvocationIndex; word < words; word += kThreads) {
        uint sum = 0;
        for (uint before = 0; before <= word; ++before) sum += bitCount(unsettled[before]);
        ends[word] = sum;
        if (word % kPartWords == kPartWords - 1 && sum != 0)
            tile_lights[word / kPartWords] = light_in(tile, word / kPartWords);
    }
    barrier();
    return words == 0 ? 0 : ends[words - 1];
}

void settle(uint number, uint rank) {
    const uint light = tile_lights[rank];
    const ivec2 pixel = pixel_in_part(number);
    const float depth = depth_at(params.depths, clamp_to_viewport(params.depths, pixel));
    if (depth == kSkyDepth || is_past_viewport(params.depths, pixel)) return;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    if (!may_be_lit_by(light, receiver)) return;
    // A wire or a leaf has no even neighbours beside which an error would show.
    const int batches = receiver.surface.is_sliver ? kBatches / 2 : kBatches;
    store_visibility(number, rank, lamp_visibility(params.camera, light, receiver.surface, batches));
}

// `pairs` is what count_pairs() returned.
void settle_pairs(uint pairs) {
    uint word = 0;
    [[dont_unroll]] for (uint pair = gl_LocalInvocationIndex; pair < pairs; pair += kThreads) {
        while (ends[word] <= pair) ++word;
        settle(32 * (word % kPartWords) + nth_bit(unsettled[word], ends[word] - 1 - pair), word / kPartWords);
    }
}

#endif
