#version 460
// Bounds the clusters of deformed instances, and the instances, whose boxes store_instances has just emptied.
// It also finds how far their edges are stretched, by which the errors of their levels of detail grow.
#include "gpu/groups.glsl"
#include "scene/poses.glsl"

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
shared float stretches[kRefitClusters * kClusterThreads];

// An edge that is shorter than any level's error is taken to be that long.
float edge_stretch(Instance instance, Cluster cluster, uint triangle) {
    const uvec3 vertices = load_triangle(instance, cluster, triangle);
    mat3 rest;
    mat3 posed;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        rest[i] = load_rest_position(instance, cluster, vertices[i]);
        posed[i] = load_position(instance, cluster, vertices[i]);
    }
    const float shortest = max(MeshAt(instance.mesh).header.least_error, 1e-30);
    vec3 ratios;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        ratios[i] = distance(posed[i], posed[(i + 1) % 3]) / max(distance(rest[i], rest[(i + 1) % 3]), shortest);
    }
    return is_finite(ratios) ? largest(ratios) : 0;
}

void main() {
    if (group_index() >= jobs.count) return;
    const uint thread = gl_LocalInvocationIndex;
    const RefitJob job = JobsAt(jobs.address).at[group_index()];
    const Instance instance = instances[job.instance];
    const uint index = job.first_cluster + thread / kClusterThreads;

    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    float stretch = 1;
    if (index < instance.cluster_count) {
        const Cluster cluster = load_cluster(instance, index);
        for (uint vertex = thread % kClusterThreads; vertex < vertex_count(cluster); vertex += kClusterThreads) {
            const vec3 position = load_position(instance, cluster, vertex);
            if (!is_finite(position)) continue;
            low = min(low, position);
            high = max(high, position);
        }
        const uint triangles = load_box(instance, kClusterTier, index).own_error == 0 ? triangle_count(cluster) : 0;
        for (uint triangle = thread % kClusterThreads; triangle < triangles; triangle += kClusterThreads)
            stretch = max(stretch, edge_stretch(instance, cluster, triangle));
    }
    lows[thread] = low;
    highs[thread] = high;
    stretches[thread] = stretch;
    barrier();

    if (thread % kClusterThreads != 0 || index >= instance.cluster_count) return;
    for (uint other = thread + 1; other < thread + kClusterThreads; ++other) {
        low = min(low, lows[other]);
        high = max(high, highs[other]);
        stretch = max(stretch, stretches[other]);
    }
    atomicMax(instances[job.instance].stretch_bits, floatBitsToUint(min(stretch * instance.placed_stretch, 1e30)));
    atomicMax(instances[job.instance].deformed_stretch_bits, floatBitsToUint(stretch));
    BoxesAt(instance.own_memory).at[index] = box_between(low, high);
    [[unroll]] for (uint axis = 0; axis < 3; ++axis) {
        atomicMin(instances[job.instance].low[axis], to_ordered(low[axis]));
        atomicMax(instances[job.instance].high[axis], to_ordered(high[axis]));
    }
}
