#version 460
// A thread for each instance. Rows of workgroups share out the families of views, and layers of them a family's views.
// Survivors are listed by the top nodes of their meshes.
#include "raster/cull.glsl"
#include "raster/lists.glsl"

layout(local_size_x = kCullThreads) in;
layout(set = kWorkSet, binding = kNodesBinding, std430) writeonly buffer Nodes {
    uvec2 nodes[];
};

void list(uint tier, Draw draw) {
    const uint place =
        reserve(tier == 2 ? kNodeQueue : kBatchQueue, 1, kCullThreads / kNodeChildren, params.node_capacity);
    if (place < params.node_capacity) nodes[(tier - 1) * params.node_capacity + place] = pack_draw(draw);
}

void cull_in_view(uint view_index, View view, Instance instance) {
    const Rect dirty = dirty_texels(kKind, view_index);
    if (!needs_drawing(view_index, layer_of(view, instance),
                       intersect(instance_footprint(kKind, view, instance), dirty)))
        return;
    if (node_count(instance, 1) == 1) {
        list(1, Draw(view_index, instance.index, 0));
        return;
    }
    for (uint node = 0; node < node_count(instance, 2); ++node) {
        if (!is_empty(cull_node(view_index, view, instance, 2, node, dirty)))
            list(2, Draw(view_index, instance.index, node));
    }
}

bool is_mine(uint busy, uint view) {
    return (busy >> view & 1) != 0 && view % gl_NumWorkGroups.z == gl_WorkGroupID.z;
}

// The levels' windows nest, so an instance outside one is outside all the finer ones.
void cull_in_clipmap(uint clipmap, Instance instance) {
    const uint busy = work.busy_views[clipmap];
    for (uint rung = kClipmapViews; busy != 0 && rung-- > 0;) {
        const uint member = rung < kLevels ? (frame.clipmaps[clipmap].finest_level + rung) % kLevels : rung;
        if (!is_mine(busy, member)) continue;
        const View view = views[clipmap * kClipmapViews + member];
        if (touches_window(kKind, view, instance)) {
            cull_in_view(clipmap * kClipmapViews + member, view, instance);
        } else if (rung < kLevels) {
            return;
        }
    }
}

void cull_in_face(uint face, Instance instance) {
    if (!touches_window(kKind, local_view(face * kFaceViews), instance)) return;
    for (uint mip = 0; mip < kFaceViews; ++mip) {
        if (is_mine(faces[face].busy, mip))
            cull_in_view(face * kFaceViews + mip, local_view(face * kFaceViews + mip), instance);
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= params.instance_count) return;
    const Instance instance = instances[gl_GlobalInvocationID.x];
    const uint families = kKind == kLocalKind ? list_length(kBusyFaceQueue, ~0u) : params.family_count;
    for (uint i = gl_WorkGroupID.y; i < families; i += gl_NumWorkGroups.y) {
        if (kKind == kClipmapKind) cull_in_clipmap(i, instance);
        if (kKind == kLocalKind) cull_in_face(busy_faces[i], instance);
        if (kKind == kCascadeKind)
            cull_in_view(params.first_family + i, load_view(kKind, params.first_family + i), instance);
    }
}
