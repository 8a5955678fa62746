#version 460
// As resolve_local, where some of the lights have a size. A workgroup takes a tile.
#include "lookup/local_mask.glsl"
#include "lookup/resolve.glsl"
#include "views/light_grid.glsl"

layout(constant_id = 0) const bool kOnlyLamps = false;
layout(push_constant) uniform Push {
    ResolveLocalParams params;
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

const uint kMostTileLights = kPackedLights;
#include "lookup/lamp_tile.glsl"

void main() {
    const uint thread = gl_LocalInvocationIndex;
    GridTileAt tile = grid_tile_at(params.camera, tile_origin());
    const uint count = tile.count;
    if (thread < min(count, kMostTileLights)) tile_lights[thread] = light_of_rank(tile, thread);
    shade_tile(count);
    for (uint number = thread; number < kTilePixels; number += kGroupThreads) {
        const ivec2 pixel = tile_origin() + place_in_tile(number);
        const uvec4 visible = count == 0 ? uvec4(~0u)
                                         : uvec4(tile_masks[0][number], tile_masks[1][number], tile_masks[2][number], tile_masks[3][number]);
        if (!is_past_viewport(params.depths, pixel)) imageStore(mask, pixel, visible);
    }
}
