#version 460
// One light's visibility at each pixel of a camera.
#include "filter/resolve.glsl"

layout(constant_id = 0) const uint kVariant = kVirtualSun;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

void main() {
    const ivec2 pixel = own_pixel();
    if (any(greaterThan(pixel, camera.viewport.zw))) return;
    const float depth = depth_at(pixel);
    const float visible = depth == 0 ? 1
                                     : resolve(kVariant % kSoftVariant, kVariant >= kSoftVariant, camera.light,
                                               find_receiver(pixel, depth));
    imageStore(mask, pixel, vec4(visible));
}
