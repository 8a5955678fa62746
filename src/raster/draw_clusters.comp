#version 460
// A workgroup for each cluster that survived culling.
#include "raster/draw_cluster.glsl"

layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) readonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

void main() {
    if (group_index() >= list_length(kClusterQueue, params.cluster_capacity)) return;
    const Draw draw = unpack_draw(cluster_draws[group_index()]);
    draw_cluster(draw, dirty_texels(kKind, draw.view), true);
}
