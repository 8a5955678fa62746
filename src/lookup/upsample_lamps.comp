#version 460
// As resolve_local, where some of the lights have a size.
#include "lookup/local_mask.glsl"

const uint kMostTileLights = kPackedLights;
#include "lookup/upsample_tile.glsl"

layout(constant_id = 0) const bool kOnlyLamps = false;
layout(set = kHostSet, binding = kMaskBinding) uniform writeonly uimage2D mask;

void main() {
    const uint count = light_count(own_tile());
    const uvec4 visible = upsample_tile(count, kOnlyLamps);
    if (!is_past_viewport(params.depths, own_pixel())) imageStore(mask, own_pixel(), visible);
    settle_doubts(count);
}
