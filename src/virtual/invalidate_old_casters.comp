#version 460
// Before changed instances are replaced: the pages that hold them as they were are invalid.
#include "virtual/invalidate.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= params.caster_count) return;
    const uint index = InstancesAt(params.changes).at[gl_GlobalInvocationID.x].index;
    if (was_cached(index)) flag_pages_under(kInvalidPlane, instances[index]);
}
