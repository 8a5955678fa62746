#version 460
// A box along one axis, into the scratch map and then back. It is as wide in the world in every cascade.
#include "cascades/moment_pass.glsl"

void main() {
    Task task;
    if (!take_task(task)) return;
    const CascadeMoments scratch = CascadeMoments(params.scratch, task.map.side, 1);
    const uint view = kFirstCascadeView + task.layer;
    const float width = 1 + 0.5 * params.blur * min(views[view].camera.w / views[view - task.cascade].camera.w, 1);
    const int reach = int(ceil(0.5 * width - 0.5));
    vec2 sum = vec2(0);
    for (int i = -reach; i <= reach; ++i) {
        const ivec2 texel = task.texel + (params.axis == 0 ? ivec2(i, 0) : ivec2(0, i));
        sum +=
            min(0.5 * width + 0.5 - abs(i), 1) / width * load_moments(params.axis == 0 ? task.map : scratch, texel, 0);
    }
    store_moments(params.axis == 0 ? scratch : task.map, task.texel, sum);
}
