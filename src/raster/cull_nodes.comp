#version 460
// A thread for each batch of clusters under each listed top node.
#include "raster/cull.glsl"
#include "raster/list_nodes.glsl"

layout(local_size_x = kCullThreads) in;

void main() {
    const uint thread = group_index() * kCullThreads + gl_LocalInvocationIndex;
    if (thread / kNodeChildren >= list_length(kNodeQueue, params.node_capacity)) return;
    Draw draw = unpack_draw(nodes[top_node_place(thread / kNodeChildren)]);
    draw.node = draw.node * kNodeChildren + thread % kNodeChildren;
    const View view = load_view(kProjection, draw.view);
    const Rect dirty = dirty_texels(kStorage, draw.view);
    if (is_empty(cull_node(draw.view, view, instances[draw.instance], kBatchTier, draw.node, dirty))) return;
    list_node(kBatchTier, draw);
}
