#version 460
// The pixels that the passes before have left in doubt: a hard sun's edges and creases, and a soft light's ceilings.
// That work needs so many registers that it would slow every pixel down, so it is gathered here. A workgroup takes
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

// A soft light's rays have been sent, and only a ceiling can change what they found.
void refine(ivec2 pixel) {
    const Receiver receiver = find_receiver(params.depths, pixel, depth_at(params.depths, pixel));
    if (!kSoft) {
        const Shadow shadow = shadow_on(kLightKind, kAllHard, params.camera, params.light, params.depths, receiver);
        imageStore(mask, pixel, vec4(shadow.visible));
        return;
    }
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
