#version 460
// A workgroup for each cluster that survived culling.
#include "raster/draw_cluster.glsl"

layout(binding = kClusterDrawsBinding, std430) readonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

void main() {
    if (group_index() >= queue_length(kClusterQueue, params.cluster_capacity)) return;
    const Draw draw = unpack_draw(cluster_draws[group_index()]);
    draw_cluster(draw, dirty_texels(draw.view), true);
}
