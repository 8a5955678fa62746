#version 460
// After changed instances are replaced: pages under new static ones are invalid, and those under dynamic ones need a
// second layer.
#include "virtual/invalidate.glsl"

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.caster_count) return;
    if ((instances[index].flags & kInstanceDynamic) != 0) {
        flag_pages_under(kDynamicPlane, instances[index]);
    } else if (params.forget_all == 0 && instances[index].changed_in_frame == params.frame) {
        flag_pages_under(kInvalidPlane, instances[index]);
    }
}
