#version 460
// Puts each changed instance in its place.
#include "gpu/bindings.h"
#include "scene/meshes.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    ListParams changes;
};
layout(set = kWorkSet, binding = kInstancesBinding, std430) writeonly buffer Instances {
    Instance instances[];
};

void main() {
    if (gl_GlobalInvocationID.x >= changes.count) return;
    const Instance instance = InstancesAt(changes.address).at[gl_GlobalInvocationID.x];
    instances[instance.index] = instance;
}
