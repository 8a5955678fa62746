#version 460
// Finishes a soft sun's mask at the pixels that the canopy did not settle. They are few and costly, so in resolve_mask
// they would keep the others waiting.
#include "filter/canopy.glsl"

layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

shared uint listed[32 * kMarchingWords];
shared uint listed_count;

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) listed_count = 0;
    barrier();
    uint bits = own_marching_bits().words[thread / 8] >> thread % 8 * 4 & 15;
    for (uint place = bits != 0 ? atomicAdd(listed_count, bitCount(bits)) : 0; bits != 0; bits &= bits - 1)
        listed[place++] = 4 * thread + findLSB(bits);
    barrier();

    [[dont_unroll]] for (uint i = thread; i < listed_count; i += kGroupThreads) {
        const ivec2 pixel = numbered_pixel(listed[i]);
        Receiver receiver = find_receiver(pixel, depth_at(pixel));
        float visible = 0;
        if (may_be_lit(kVirtualSun, camera.light, receiver)) {
            receiver.surface.canopy = canopy_over(pixel, receiver.surface);
            if (receiver.surface.canopy.blocked != ~0u)
                visible = filter_light(kVirtualSun, true, camera.index, camera.light, receiver.surface);
        }
        imageStore(mask, pixel, vec4(visible));
    }
}
