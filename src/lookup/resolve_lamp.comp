#version 460
// As resolve_lamps, for one lamp's own mask.
#include "lookup/unsettled_pixels.glsl"

layout(set = kHostSet, binding = kMaskBinding) uniform writeonly image2D mask;

void store_visibility(Pair pair, float visibility) {
    imageStore(mask, pixel_in_tile(pair.number), vec4(visibility));
}

void main() {
    settle_pairs(load_pairs(1));
}
