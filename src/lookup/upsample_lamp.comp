#version 460
// As upsample_lamps, for one lamp's own mask.
#include "base/prelude.h"

const uint kMostTileLights = 1;
#include "lookup/upsample_tile.glsl"

layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

void main() {
    const float visible = unpack_visibility(upsample_tile(1, true), 1, 0);
    if (!is_past_viewport(params.depths, own_pixel())) imageStore(mask, own_pixel(), vec4(visible));
    settle_doubts(1);
}
