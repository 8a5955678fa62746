#version 460
// One lamp's own mask. A workgroup takes a tile.
#include "lookup/local_mask.glsl"
#include "lookup/resolve.glsl"

layout(push_constant) uniform Push {
    ResolveMaskParams params;
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

const bool kOnlyLamps = true;
const uint kMostTileLights = 1;
#include "lookup/lamp_tile.glsl"

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) tile_lights[0] = params.light;
    shade_tile(1);
    for (uint number = thread; number < kTilePixels; number += kGroupThreads) {
        const ivec2 pixel = tile_origin() + place_in_tile(number);
        if (!is_past_viewport(params.depths, pixel))
            imageStore(mask, pixel, vec4(unpack_visibility(uvec4(tile_masks[0][number]), 1, 0)));
    }
}
