#version 460
// One mip from the one before.
#include "cascades/moment_pass.glsl"

void main() {
    Task task;
    if (!take_task(task)) return;
    vec2 sum = vec2(0);
    [[unroll]] for (int i = 0; i < 4; ++i) sum +=
        0.25 * load_moments(task.map, 2 * task.texel + ivec2(i % 2, i / 2), params.mip - 1);
    store_moments(task.map, task.texel, sum);
}
