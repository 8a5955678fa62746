// For compute shaders.
#ifndef GNOMON_GPU_GROUPS_GLSL
#define GNOMON_GPU_GROUPS_GLSL

#include "gpu/bindings.h"
#include "gpu/queue.h"

// In a dispatch whose workgroups are in rows.
uint group_index() {
    return gl_WorkGroupID.y * kGroupsPerRow + gl_WorkGroupID.x;
}

#endif
