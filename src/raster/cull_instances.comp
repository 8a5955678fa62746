#version 460
// A thread for each instance in each view that has pages to draw. Survivors are listed as batches of clusters.
#include "raster/cull.glsl"
#include "raster/project.glsl"
#include "raster/queues.glsl"

layout(local_size_x = kCullThreads) in;
layout(push_constant) uniform Push {
    RasterParams params;
};
layout(binding = kBatchesBinding, std430) writeonly buffer Batches {
    uvec2 batches[];
};

shared uint group_count;
shared uint group_first;

void main() {
    if (gl_LocalInvocationIndex == 0) group_count = 0;
    barrier();

    const uint view_index = busy_views[gl_WorkGroupID.y];
    const uint index = gl_GlobalInvocationID.x;
    uint count = 0;
    if (index < params.instance_count) {
        const View view = views[view_index];
        const Instance instance = instances[index];
        const Rect texels = intersect(instance_footprint(view, instance), dirty_texels(view_index));
        if (needs_drawing(view_index, layer_of(view, instance), texels)) {
            count = (instance.cluster_count + kBatchClusters - 1) / kBatchClusters;
        }
    }
    uint first = count != 0 ? atomicAdd(group_count, count) : 0;
    barrier();
    if (gl_LocalInvocationIndex == 0 && group_count != 0) {
        group_first = enqueue(kBatchQueue, group_count, kCullThreads / kBatchClusters, params.batch_capacity);
    }
    barrier();

    first += group_first;
    for (uint batch = 0; batch < count && first + batch < params.batch_capacity; ++batch) {
        batches[first + batch] = pack_draw(Draw(view_index, index, batch * kBatchClusters));
    }
}
