#version 460
// A thread for each instance. Rows of workgroups share out the view groups, and layers of them a group's views.
// Survivors are listed by the top nodes of their meshes.
#include "raster/cull.glsl"
#include "raster/list_nodes.glsl"

layout(local_size_x = kInstanceThreads) in;

void cull_in_view(uint view_index, View view, Instance instance) {
    const Rect dirty = dirty_texels(kStorage, view_index);
    if (!needs_instance(view_index, view, instance, dirty)) return;
    if (node_count(instance, kBatchTier) == 1) {
        list_node(kBatchTier, Draw(view_index, instance.index, 0));
        return;
    }
    for (uint node = 0; node < node_count(instance, kTopTier); ++node) {
        if (!is_empty(cull_node(view_index, view, instance, kTopTier, node, dirty)))
            list_node(kTopTier, Draw(view_index, instance.index, node));
    }
}

// Whether a group's view is dirty, and is for this layer of workgroups.
bool is_mine(uint dirty_members, uint member) {
    return has_bit(dirty_members, member) && member % gl_NumWorkGroups.z == gl_WorkGroupID.z;
}

// The levels' windows nest, so an instance outside one is outside all the finer ones.
void cull_in_clipmap(uint clipmap, Instance instance) {
    const uint dirty_members = work.dirty_members[clipmap];
    for (uint level = kClipmapViews; dirty_members != 0 && level-- > 0;) {
        const uint member = member_of_level(clipmap, level);
        if (!is_mine(dirty_members, member)) continue;
        const View view = load_view(kProjection, view_of_member(clipmap, member));
        if (touches_window(kProjection, view, instance)) {
            cull_in_view(view_of_member(clipmap, member), view, instance);
        } else if (level < kClipmapLevels) {
            return;
        }
    }
}

void cull_in_face(uint face, Instance instance) {
    if (!touches_window(kProjection, load_view(kProjection, view_of_mip(face, 0)), instance)) return;
    for (uint mip = 0; mip < kFaceViews; ++mip) {
        const uint view = view_of_mip(face, mip);
        if (is_mine(dirty_faces[face].mips, mip)) cull_in_view(view, load_view(kProjection, view), instance);
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= params.instance_count) return;
    const Instance instance = instances[gl_GlobalInvocationID.x];
    const uint groups = kStorage == kHashedPages ? list_length(kDirtyFaceQueue, kMaxFaces) : params.view_groups;
    for (uint i = gl_WorkGroupID.y; i < groups; i += gl_NumWorkGroups.y) {
        if (kStorage == kDensePages) cull_in_clipmap(i, instance);
        if (kStorage == kHashedPages) cull_in_face(dirty_lists.faces[i], instance);
        if (kStorage == kImageLayer)
            cull_in_view(params.first_view + i, load_view(kProjection, params.first_view + i), instance);
    }
}
