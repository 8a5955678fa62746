#version 460
// Darkens those of a soft light's pixels that are right under a ceiling, of the few that the passes before have left in
// doubt. That takes so many registers that it would slow every pixel down, so it is done here. A workgroup takes
// several blocks, and shares their doubtful pixels out.
#include "lookup/blocks.glsl"

shared uint pixels[kRefinedGroupBlocks * kPixelsPerBlock]; // from the viewport's corner, 16 bits an axis
shared uint pixel_count;

void list_pixels(uint index) {
    const ivec2 place = unpack_block(blocks().words[word_in_list(kRefinedList, index)]).place;
    uint doubts = blocks().words[word_of(kDoubtsArray, place)];
    for (uint next = atomicAdd(pixel_count, bitCount(doubts)); doubts != 0; doubts = without_lowest_bit(doubts)) {
        const ivec2 pixel = place * kMaskBlock + place_in_rows(findLSB(doubts), kMaskBlock);
        pixels[next++] = pixel.x | (pixel.y << 16);
    }
}

void refine(ivec2 pixel) {
    const Receiver receiver = find_receiver(params.depths, pixel, depth_at(params.depths, pixel));
    if (is_under_ceiling(kLightKind, params.camera, params.light, receiver.surface)) imageStore(mask, pixel, vec4(0));
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uint index = group_index() * kRefinedGroupBlocks + thread;
    if (thread == 0) pixel_count = 0;
    barrier();
    if (thread < kRefinedGroupBlocks && index < blocks().lists[kRefinedList].count) list_pixels(index);
    barrier();
    [[dont_unroll]] for (uint i = thread; i < pixel_count; i += kGroupThreads) {
        refine(params.depths.viewport.xy + ivec2(pixels[i] & 0xffff, pixels[i] >> 16));
    }
}
