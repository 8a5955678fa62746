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

// Soft shadows need so many registers that few threads could run at once, so what waits for the next light waits here.
shared Receiver waiting_receivers[kAnySoft ? kGroupThreads : 1];
shared uvec4 waiting_masks[kAnySoft ? kGroupThreads : 1];

uvec4 packed_visibilities(GridTileAt tile, Receiver receiver) {
    const uint thread = gl_LocalInvocationIndex;
    const uint count = tile.count;
    uvec4 visible = uvec4(0);
    compare_normals(params.depths, receiver);
    if (kAnySoft) {
        waiting_receivers[thread] = receiver;
        waiting_masks[thread] = visible;
    }
    LightCursor cursor = kBeforeFirstLight;
    for (uint rank = 0; rank < min(count, kPackedLights); ++rank) {
        if (kAnySoft) {
            memoryBarrierShared();
            receiver = waiting_receivers[thread];
            receiver.has_compared_normals = true;
        }
        const uint light = next_light(tile, cursor);
        const Shadow shadow =
            shadow_on(kLocalLight, kAnySoft ? kHardOrSoft : kAllHard, params.camera, light, params.depths, receiver);
        float seen = shadow.visible;
        if (kAnySoft) {
            memoryBarrierShared();
            if (shadow.is_in_doubt &&
                is_under_ceiling(kLocalLight, params.camera, light, waiting_receivers[thread].surface))
                seen = 0;
            waiting_masks[thread] |= pack_visibility(seen, count, rank);
        } else {
            visible |= pack_visibility(seen, count, rank);
        }
    }
    return kAnySoft ? waiting_masks[thread] : visible;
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
