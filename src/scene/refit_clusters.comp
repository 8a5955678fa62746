#version 460
// Bounds the clusters of deformed instances, and the instances, whose boxes store_instances has just emptied.
#include "base/vectors.glsl"
#include "gpu/groups.glsl"
#include "scene/meshes.glsl"

const uint kClusterThreads = 16;

layout(local_size_x = kRefitClusters * kClusterThreads) in;
layout(push_constant) uniform Push {
    ListParams jobs;
};
layout(set = kWorkSet, binding = kInstancesBinding, std430) buffer Instances {
    Instance instances[];
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer JobsAt {
    RefitJob at[];
};

shared vec3 lows[kRefitClusters * kClusterThreads];
shared vec3 highs[kRefitClusters * kClusterThreads];

void main() {
    if (group_index() >= jobs.count) return;
    const uint thread = gl_LocalInvocationIndex;
    const RefitJob job = JobsAt(jobs.address).at[group_index()];
    const Instance instance = instances[job.instance];
    const uint index = job.first_cluster + thread / kClusterThreads;

    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    if (index < instance.cluster_count) {
        const Cluster cluster = load_cluster(instance, index);
        for (uint vertex = thread % kClusterThreads; vertex < vertex_count(cluster); vertex += kClusterThreads) {
            const vec3 position = load_position(instance, cluster, vertex);
            if (!is_finite(position)) continue;
            low = min(low, position);
            high = max(high, position);
        }
    }
    lows[thread] = low;
    highs[thread] = high;
    barrier();

    if (thread % kClusterThreads != 0 || index >= instance.cluster_count) return;
    for (uint other = thread + 1; other < thread + kClusterThreads; ++other) {
        low = min(low, lows[other]);
        high = max(high, highs[other]);
    }
    BoxesAt(instance.boxes).at[index] = box_between(low, high);
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        atomicMin(instances[job.instance].low[axis], to_ordered(low[axis]));
        atomicMax(instances[job.instance].high[axis], to_ordered(high[axis]));
    }
}
