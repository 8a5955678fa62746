#version 460
// The mean and the mean square of each 2 x 2 depths.
#include "cascades/moment_pass.glsl"

void main() {
    MomentTexel own;
    if (!take_texel(own)) return;
    const vec4 depths = layer_quad(own.view, min(2 * own.texel, views[own.view].side - 2));
    vec4 warped;
    [[unroll]] for (int i = 0; i < 4; ++i) warped[i] = warp_depth(params.set, own.cascade, depths[i]);
    store_moments(own.map, own.texel, vec2(dot(warped, vec4(0.25)), dot(warped, 0.25 * warped)));
}
