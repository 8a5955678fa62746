#version 460
// Averages each traced corner with those round it, where the penumbra is much wider than their spacing. Each sent other
// rays, so this takes most of the noise away.
#include "lookup/blocks.glsl"

const float kLeastSmoothedWidth = 2.5; // as in kWidthsArray

void main() {
    const ivec2 corner = own_place();
    if (any(greaterThanEqual(corner, corner_count()))) return;
    const vec2 widths = widths_round(corner);
    if (widths.y == 0) return;
    vec2 sum = load_openness(kTracedArray, corner);
    if (widths.x >= kLeastSmoothedWidth) {
        sum = vec2(0);
        [[unroll]] for (int i = 0; i < 9; ++i) sum += load_openness(kTracedArray, corner + place_in_rows(i, 3) - 1) / 9;
    }
    store_openness(kSmoothedArray, corner, sum);
}
