// The lists of top nodes and of batches. A later pass gives a thread to each child of each entry.
#ifndef GNOMON_RASTER_LIST_NODES_GLSL
#define GNOMON_RASTER_LIST_NODES_GLSL

#include "raster/spills.glsl"

layout(set = kWorkSet, binding = kNodesBinding, std430) buffer Nodes {
    uvec2 nodes[];
};

void list_node(uint tier, Draw draw) {
    const uint queue = tier == kTopTier ? kNodeQueue : kBatchQueue;
    const uint place = reserve(queue, 1, kCullThreads / kNodeChildren, params.node_capacity);
    if (place < params.node_capacity) {
        nodes[tier == kTopTier ? top_node_place(place) : place] = pack_draw(draw);
    } else {
        spill(draw);
    }
}

#endif
