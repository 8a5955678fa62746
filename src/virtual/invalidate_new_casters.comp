#version 460
// After changed instances are replaced: pages under new static ones are invalid, and those under dynamic ones need a
// second layer.
#include "virtual/invalidate.glsl"

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.caster_count) return;
    const Instance instance = instances[index];
    if ((instance.flags & kInstanceDynamic) != 0 || instance.sway != 0) flag_pages_under(kDynamicPlane, instance);
    if (params.forget_all == 0 && instance.changed_in_frame == params.frame) flag_pages_under(kInvalidPlane, instance);
}
