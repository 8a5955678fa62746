#version 460
// The visibility of all the local lights that reach each pixel's tile, packed, where all of them are hard.
#include "lookup/local_mask.glsl"
#include "lookup/resolve.glsl"
#include "views/light_grid.glsl"

layout(push_constant) uniform Push {
    ResolveMaskParams params;
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

uvec4 packed_visibilities(GridTileAt tile, Receiver receiver) {
    const uint count = tile.count;
    uvec4 visible = uvec4(0);
    compare_normals(params.depths, receiver);
    LightCursor cursor = kBeforeFirstLight;
    for (uint rank = 0; rank < min(count, kPackedLights); ++rank) {
        const uint light = next_light(tile, cursor);
        visible |= pack_visibility(local_visibility_on(params.camera, light, params.depths, receiver), count, rank);
    }
    return visible;
}

void main() {
    const ivec2 pixel = own_pixel(params.depths);
    if (is_past_viewport(params.depths, pixel)) return;
    const float depth = depth_at(params.depths, pixel);
    GridTileAt tile = grid_tile_at(params.camera, pixel);
    uvec4 visible = uvec4(~0u);
    if (depth != kSkyDepth && tile.count != 0)
        visible = packed_visibilities(tile, find_receiver(params.depths, pixel, depth));
    imageStore(mask, pixel, visible);
}
