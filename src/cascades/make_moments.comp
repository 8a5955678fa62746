#version 460
// The mean and the mean square of each 2 x 2 depths.
#include "cascades/moment_pass.glsl"
#include "filter/maps.glsl"

void main() {
    Task task;
    if (!take_task(task)) return;
    const vec4 depths = cascade_quad(task.layer, min(2 * task.texel, side_of(kCascadeKind, task.layer) - 2));
    vec4 warped;
    [[unroll]] for (int i = 0; i < 4; ++i) warped[i] = warp_depth(params.set, task.cascade, depths[i]);
    store_moments(task.map, task.texel, vec2(dot(warped, vec4(0.25)), dot(warped, 0.25 * warped)));
}
