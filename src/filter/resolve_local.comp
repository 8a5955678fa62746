#version 460
// The visibility of all the local lights that reach each pixel's tile, packed.
#include "filter/packed.glsl"
#include "filter/resolve.glsl"

layout(constant_id = 0) const uint kVariant = kLocalLight;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

void main() {
    const ivec2 pixel = own_pixel();
    if (any(greaterThan(pixel, camera.viewport.zw))) return;
    const float depth = depth_at(pixel);
    TileAt tile = tile_at(camera.index, pixel);
    const uint count = tile.count;
    uvec4 visible = uvec4(~0u);
    if (depth != 0 && count != 0) {
        Receiver receiver = find_receiver(pixel, depth);
        visible = uvec4(0);
        uint word = ~0u;
        uint bits = 0;
        for (uint rank = 0; rank < min(count, kPackedLights); ++rank, bits &= bits - 1) {
            while (bits == 0) bits = tile.bits[++word];
            const uint light = word * 32 + findLSB(bits);
            if (!may_be_lit(kLocalLight, light, receiver)) continue;
            const float seen =
                filter_light(kLocalLight, kVariant >= kSoftVariant, camera.index, light, receiver.surface);
            visible |= pack_visibility(seen, count, rank);
        }
    }
    imageStore(mask, pixel, visible);
}
