// The host's own points, a thread for each.
#ifndef GNOMON_VIEWS_POINTS_GLSL
#define GNOMON_VIEWS_POINTS_GLSL

#include "scene/meshes.glsl"
#include "views/receivers.h"

layout(local_size_x = kPointThreads) in;

// False if this thread has none.
bool take_point(HostPoints points, out vec3 offset) {
    if (gl_GlobalInvocationID.x >= points.count) return false;
    offset = load_vec3(points.positions + uint64_t(gl_GlobalInvocationID.x) * points.stride) + points.origin;
    return true;
}

#endif
