// For compute shaders.
#ifndef GNOMON_GPU_GROUPS_GLSL
#define GNOMON_GPU_GROUPS_GLSL

#include "gpu/shared.h"

uint group_index() {
    return gl_WorkGroupID.y * kGroupsPerRow + gl_WorkGroupID.x;
}

#endif
