#version 460
// The visibility of all the local lights that reach each pixel's tile, packed.
#include "lookup/local_mask.glsl"
#include "lookup/resolve.glsl"
#include "views/light_grid.glsl"

layout(constant_id = 0) const bool kAnySoft = false;
layout(push_constant) uniform Push {
    ResolveLocalParams params;
};
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

void main() {
    const ivec2 pixel = own_pixel(params.depths);
    if (is_past_viewport(params.depths, pixel)) return;
    const float depth = depth_at(params.depths, pixel);
    GridTileAt tile = grid_tile_at(params.camera, pixel);
    const uint count = tile.count;
    uvec4 visible = uvec4(~0u);
    if (depth != kSkyDepth && count != 0) {
        Receiver receiver = find_receiver(params.depths, pixel, depth);
        visible = uvec4(0);
        LightCursor cursor = kBeforeFirstLight;
        for (uint rank = 0; rank < min(count, kPackedLights); ++rank) {
            const uint light = next_light(tile, cursor);
            const vec3 toward = toward_light(kLocalLight, params.camera, light, receiver.surface.offset);
            if (!may_be_lit(params.depths, toward, receiver)) continue;
            const float seen = light_visibility(kLocalLight, kAnySoft ? kHardOrSoft : kAllHard, params.camera, light,
                                                receiver.surface);
            visible |= pack_visibility(seen, count, rank);
        }
    }
    imageStore(mask, pixel, visible);
}
