#version 460
// One mip from the one before.
#include "cascades/moment_pass.glsl"

void main() {
    MomentTexel own;
    if (!take_texel(own)) return;
    vec2 sum = vec2(0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        sum += 0.25 * load_moments(own.map, 2 * own.texel + place_in_quad(i), params.mip - 1);
    }
    store_moments(own.map, own.texel, sum);
}
