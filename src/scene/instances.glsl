// The list of instances, for passes that only read it.
#ifndef GNOMON_SCENE_INSTANCES_GLSL
#define GNOMON_SCENE_INSTANCES_GLSL

#include "gpu/bindings.h"
#include "scene/meshes.glsl"

layout(set = kWorkSet, binding = kInstancesBinding, std430) readonly buffer Instances {
    Instance instances[];
};

#endif
