#version 460
// A thread for each cluster of each listed batch.
#include "raster/cull.glsl"
#include "raster/project.glsl"
#include "raster/queues.glsl"

layout(local_size_x = kCullThreads) in;
layout(push_constant) uniform Push {
    RasterParams params;
};
layout(binding = kBatchesBinding, std430) readonly buffer Batches {
    uvec2 batches[];
};
layout(binding = kClusterDrawsBinding, std430) writeonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

shared uint group_count;
shared uint group_triangles;
shared uint group_first;

// The cluster's triangles if it needs drawing, else 0.
uint cull(Draw draw) {
    const Instance instance = instances[draw.instance];
    if (draw.cluster >= instance.cluster_count) return 0;
    const View view = views[draw.view];
    const Rect texels = footprint(view, instance, BoxesAt(instance.boxes).at[draw.cluster]);
    if (!needs_drawing(draw.view, layer_of(view, instance), intersect(texels, dirty_texels(draw.view)))) return 0;
    return triangle_count(load_cluster(instance, draw.cluster));
}

void main() {
    if (gl_LocalInvocationIndex == 0) group_count = group_triangles = 0;
    barrier();

    const uint thread = group_index() * kCullThreads + gl_LocalInvocationIndex;
    Draw draw;
    uint triangles = 0;
    if (thread / kBatchClusters < queue_length(kBatchQueue, params.batch_capacity)) {
        draw = unpack_draw(batches[thread / kBatchClusters]);
        draw.cluster += thread % kBatchClusters;
        triangles = cull(draw);
    }
    uint place = 0;
    if (triangles != 0) {
        place = atomicAdd(group_count, 1);
        atomicAdd(group_triangles, triangles);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0 && group_count != 0) {
        group_first = enqueue(kClusterQueue, group_count, 1, params.cluster_capacity);
        atomicAdd(work.triangles, group_triangles);
    }
    barrier();

    place += group_first;
    if (triangles != 0 && place < params.cluster_capacity) cluster_draws[place] = pack_draw(draw);
}
