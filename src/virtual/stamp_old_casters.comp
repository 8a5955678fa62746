#version 460
// Before changed instances are replaced: the pages that hold them as they were are stale.
#include "virtual/stamp.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= params.change_count) return;
    const uint index = InstancesAt(params.changes).at[gl_GlobalInvocationID.x].index;
    if (instances[index].flags == kInstanceCasts) stamp_under(instances[index], kStaleStamp);
}
