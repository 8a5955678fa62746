#version 460
// Averages each traced corner with those round it, as far as the penumbra is wider than their spacing. Each sent other
// rays, so this takes most of the noise away.
#include "lookup/blocks.glsl"

// Of each neighbour along an axis. The blur stays a small part of the penumbra's own.
vec2 neighbour_weights(vec2 widths) {
    return min(widths * widths / 16, 1.0 / 3);
}

void main() {
    const ivec2 corner = own_place();
    if (any(greaterThanEqual(corner, corner_count()))) return;
    const Widths widths = widths_round(corner);
    if (!widths.any_traced) return;
    vec2 sum = load_openness(kTracedArray, corner);
    if (widths.least.x != 0) {
        const vec2 beside = neighbour_weights(widths.least);
        sum = vec2(0);
        [[unroll]] for (int i = 0; i < 9; ++i) {
            const ivec2 step = place_in_rows(i, 3) - 1;
            const vec2 weights = mix(beside, 1 - 2 * beside, equal(step, ivec2(0)));
            sum += load_openness(kTracedArray, corner + step) * (weights.x * weights.y);
        }
    }
    store_openness(kSmoothedArray, corner, sum);
}
