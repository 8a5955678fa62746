#version 460
// As resolve_lamps, for one lamp's own mask.
#include "lookup/unsettled_pixels.glsl"

layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

void store_visibility(uint number, uint rank, float visibility) {
    imageStore(mask, pixel_in_part(number), vec4(visibility));
}

void main() {
    settle_pairs(count_pairs(kPartWords));
}
