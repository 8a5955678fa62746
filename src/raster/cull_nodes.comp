#version 460
// A thread for each batch of clusters under each listed node.
#include "raster/cull.glsl"
#include "raster/lists.glsl"

layout(local_size_x = kCullThreads) in;
layout(set = kWorkSet, binding = kNodesBinding, std430) buffer Nodes {
    uvec2 nodes[];
};

void main() {
    const uint thread = group_index() * kCullThreads + gl_LocalInvocationIndex;
    if (thread / kNodeChildren >= list_length(kNodeQueue, params.node_capacity)) return;
    Draw draw = unpack_draw(nodes[params.node_capacity + thread / kNodeChildren]);
    draw.node = draw.node * kNodeChildren + thread % kNodeChildren;
    const View view = load_view(kKind, draw.view);
    if (is_empty(cull_node(draw.view, view, instances[draw.instance], 1, draw.node, dirty_texels(kKind, draw.view))))
        return;
    const uint place = reserve(kBatchQueue, 1, kCullThreads / kNodeChildren, params.node_capacity);
    if (place < params.node_capacity) nodes[place] = pack_draw(draw);
}
