#version 460
// After changed instances are replaced: pages under new static ones are stale, and those under dynamic ones need a
// second layer.
#include "virtual/stamp.glsl"

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.instance_count) return;
    if ((instances[index].flags & kInstanceDynamic) != 0) {
        stamp_under(instances[index], kDynamicStamp);
    } else if (params.forget_all == 0 && instances[index].changed_in_frame == params.frame) {
        stamp_under(instances[index], kStaleStamp);
    }
}
