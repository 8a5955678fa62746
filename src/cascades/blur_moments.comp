#version 460
// A box along one axis, into the scratch map and then back. It is as wide in the world in every cascade.
#include "cascades/moment_pass.glsl"

void main() {
    MomentTexel own;
    if (!take_texel(own)) return;
    const MomentMap scratch = MomentMap(params.scratch, own.map.side, 1);
    const float texels_per_first = views[own.view].texels_per_unit / views[own.view - own.cascade].texels_per_unit;
    const float width = 1 + 0.5 * params.blur * min(texels_per_first, 1);
    const int reach = int(ceil(0.5 * width - 0.5));
    vec2 sum = vec2(0);
    for (int i = -reach; i <= reach; ++i) {
        const ivec2 texel = own.texel + (params.axis == 0 ? ivec2(i, 0) : ivec2(0, i));
        const float weight = min(0.5 * width + 0.5 - abs(i), 1) / width;
        sum += weight * load_moments(params.axis == 0 ? own.map : scratch, texel, 0);
    }
    store_moments(params.axis == 0 ? scratch : own.map, own.texel, sum);
}
