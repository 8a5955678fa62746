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

// A bit for each of a group's views that may need the instance.
uint dirty_members_for(uint group, Instance instance) {
    if (kStorage == kImageLayer) return 1;
    if (kStorage == kDensePages) return work.dirty_members[group];
    return touches_window(kProjection, load_view(kProjection, view_of_mip(group, 0)), instance)
               ? dirty_faces[group].mips
               : 0;
}

// `group` is a clipmap, a face or an image layer. Its views are taken from the coarsest.
void cull_in_group(uint group, Instance instance) {
    const uint dirty_members = dirty_members_for(group, instance);
    const uint levels = kStorage == kDensePages ? kClipmapViews : kStorage == kHashedPages ? kFaceViews : 1;
    for (uint level = levels; dirty_members != 0 && level-- > 0;) {
        const uint member = kStorage == kDensePages ? member_of_level(group, level) : level;
        if (!is_mine(dirty_members, member)) continue;
        const uint index = kStorage == kDensePages    ? view_of_member(group, member)
                           : kStorage == kHashedPages ? view_of_mip(group, member)
                                                      : params.first_view + group;
        const View view = load_view(kProjection, index);
        if (kStorage != kDensePages || touches_window(kProjection, view, instance)) {
            cull_in_view(index, view, instance);
        } else if (level < kClipmapLevels) {
            // The levels' windows nest, so it is outside all the finer ones too.
            return;
        }
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= params.instance_count) return;
    const Instance instance = instances[gl_GlobalInvocationID.x];
    const uint groups = kStorage == kHashedPages ? list_length(kDirtyFaceQueue, kMaxFaces) : params.view_groups;
    for (uint i = gl_WorkGroupID.y; i < groups; i += gl_NumWorkGroups.y)
        cull_in_group(kStorage == kHashedPages ? dirty_lists.faces[i] : i, instance);
}
