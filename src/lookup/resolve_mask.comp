#version 460
// One light's visibility at each pixel of the blocks that need a whole look-up. For a soft light, those are where its
// penumbra is only a few pixels wide.
#include "lookup/blocks.glsl"

float pixel_visibility(ivec2 pixel) {
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return 1;
    return receiver_visibility(kLightKind, kSoft ? kAllSoft : kAllHard, params.camera, params.light, params.depths,
                               find_receiver(params.depths, pixel, depth));
}

void main() {
    ListedBlock block;
    ivec2 pixel;
    if (take_listed_pixel(kResolvedList, block, pixel)) imageStore(mask, pixel, vec4(pixel_visibility(pixel)));
}
