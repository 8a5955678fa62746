#version 460
// Puts each changed link in its place.
#include "scene/links.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    StoreLinksParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer LinksAt {
    Link at[];
};

void main() {
    if (gl_GlobalInvocationID.x >= params.count) return;
    const Link link = LinksAt(params.changes).at[gl_GlobalInvocationID.x];
    LinkSlotsAt slots = LinkSlotsAt(params.table);
    slots.at[link.index].link = link;
    if ((link.flags & kLinkIsNew) != 0) slots.at[link.index].history.has_transform = 0;
}
