// What the passes over moments share: a thread for each, and a layer of workgroups for each cascade.
#ifndef GNOMON_CASCADES_MOMENT_PASS_GLSL
#define GNOMON_CASCADES_MOMENT_PASS_GLSL

#include "cascades/moments.glsl"
#include "cascades/records.h"

layout(local_size_x = kMomentThreads.x, local_size_y = kMomentThreads.y) in;
layout(push_constant) uniform Push {
    MomentParams params;
};

struct Task {
    uint cascade;
    uint layer;
    CascadeMoments map;
    ivec2 texel;
};

bool take_task(out Task task) {
    task.cascade = params.first_cascade + gl_WorkGroupID.z;
    task.layer = frame.cascade_sets[params.set].first_layer + task.cascade;
    task.map = moments_of(params.set, task.cascade);
    task.texel = ivec2(gl_GlobalInvocationID.xy);
    return max(task.texel.x, task.texel.y) < task.map.side >> params.mip;
}

void store_moments(CascadeMoments map, ivec2 texel, vec2 moments) {
    MomentsAt(map.address).at[moment_index(map, texel, params.mip)] = moments;
}

#endif
