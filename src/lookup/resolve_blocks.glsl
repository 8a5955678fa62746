// One light's visibility at each pixel of the blocks that need a whole look-up.
#ifndef GNOMON_LOOKUP_RESOLVE_BLOCKS_GLSL
#define GNOMON_LOOKUP_RESOLVE_BLOCKS_GLSL

#include "lookup/blocks.glsl"

Shadow shadow_at(ivec2 pixel) {
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth) return plain_shadow(1);

    return shadow_on(kLightKind, params.camera, params.light, params.depths,
                     find_receiver(params.depths, pixel, depth));
}

void main() {
    ListedBlock block;
    ivec2 pixel;
    if (take_listed_pixel(kResolvedList, block, pixel)) store_shadow(block, pixel, shadow_at(pixel));
}

#endif
