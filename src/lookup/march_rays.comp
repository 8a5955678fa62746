#version 460
// Finishes a soft sun's mask at the pixels that the far blockers did not settle. They are few and costly, so in
// resolve_mask they would keep the others waiting.
#include "lookup/far_blockers.glsl"

layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

// The number of the listed pixel that has `rank` others before it. Returns false if there are too few.
bool find_listed(uint rank, out uint number) {
    MarchingAt marching = own_marching_bits();
    uint bits = 0;
    uint before = 0;
    uint skipped = 0;
    number = 0;
    [[unroll]] for (uint word = 0; word < kMarchingWords; ++word) {
        if (before <= rank) {
            bits = marching.words[word];
            number = 32 * word;
            skipped = before;
        }
        before += bitCount(marching.words[word]);
    }
    if (rank >= before) return false;
    for (; skipped < rank; ++skipped) bits = without_lowest_bit(bits);
    number += findLSB(bits);
    return true;
}

// Each layer of workgroups takes a quarter of the pixels that one of resolve_mask could have left.
void main() {
    uint number;
    if (!find_listed(gl_WorkGroupID.z * kGroupThreads + gl_LocalInvocationIndex, number)) return;
    const ivec2 pixel = numbered_pixel(params.depths, number);
    Receiver receiver = find_receiver(params.depths, pixel, depth_at(params.depths, pixel));
    float visible = 0;
    if (may_be_lit(params.depths, toward_sun(params.light), receiver)) {
        receiver.surface.far_blockers = far_blockers_over(pixel, receiver.surface);
        if (receiver.surface.far_blockers.blocked != ~0u)
            visible = light_visibility(kVirtualSun, true, params.camera, params.light, receiver.surface);
    }
    imageStore(mask, pixel, vec4(visible));
}
