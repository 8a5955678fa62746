#version 460
// Before the host's transforms are applied: the pages that hold the instances which they will move are invalid.
#include "scene/links.glsl"
#include "virtual/invalidate.glsl"

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (!has_link(params.links, index) || !was_cached(index)) return;
    const LinkSlot slot = LinkSlotsAt(params.links.table).at[index];
    if (is_other_transform(slot.history, load_transform(params.links, slot.link)))
        flag_pages_under(kInvalidPlane, instances[index]);
}
