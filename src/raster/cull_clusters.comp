#version 460
// A thread for each cluster of each listed batch. Survivors go to the compute rasteriser or to the hardware.
#include "raster/cull.glsl"
#include "raster/occlusion.glsl"
#include "raster/spills.glsl"

layout(local_size_x = kCullThreads) in;
layout(set = kWorkSet, binding = kNodesBinding, std430) readonly buffer Nodes {
    uvec2 nodes[];
};
layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) writeonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

const uint kComputeList = 0;
const uint kHardwareList = 1;
const uint kLists = 2;

shared uint group_counts[kLists];
shared uint group_firsts[kLists];
shared uint group_triangles;
shared uint group_tested;
shared uint group_hidden;

// The hardware clips in floats, which would leave holes in a triangle that passes much closer to a local light than its
// corners are.
bool can_be_clipped(View view, Instance instance, uint cluster) {
    if (kProjection != kPerspective) return true;
    const float most_sizes_per_distance = 128;
    const ViewBox box = project(kProjection, view, instance, load_box(instance, kClusterTier, cluster));
    return largest(box.high - box.low) < most_sizes_per_distance * largest(max(box.low, -box.high));
}

// The cluster's triangles if it needs drawing, else 0.
uint cull(Draw draw, out uint list) {
    list = kComputeList;
    if (params.phase == kFirstPhase && culls_occluded() && !was_visible(draw)) return 0;
    const Instance instance = instances[draw.instance];
    const View view = load_view(kProjection, draw.view);
    const Rect texels =
        cull_node(draw.view, view, instance, kClusterTier, draw.node, dirty_texels(kStorage, draw.view));
    if (is_empty(texels)) return 0;
    if (params.phase == kSecondPhase) {
        atomicAdd(group_tested, 1);
        if (is_occluded(draw, view, instance, texels)) {
            atomicAdd(group_hidden, 1);
            return 0;
        }
        note_visible(draw);
        if (was_visible(draw)) return 0;
    }
    const uint triangles = triangle_count(load_cluster(instance, draw.node));
    if (area_of(texels) >= params.hardware_texels * triangles && can_be_clipped(view, instance, draw.node))
        list = kHardwareList;
    return triangles;
}

uint reserve_clusters(uint list, uint count) {
    return reserve(list == kComputeList ? kClusterQueue : kHardwareQueue, count, 1, params.cluster_capacity);
}

void add_to_statistics(uint clusters, uint triangles) {
    atomicAdd(work.clusters, clusters);
    const bool carries = atomicAdd(work.triangles.x, triangles) > ~triangles;
    if (carries) atomicAdd(work.triangles.y, 1);
}

void main() {
    if (params.phase == kSecondPhase && !culls_occluded()) return;
    const uint member = gl_LocalInvocationIndex;
    if (member < kLists) group_counts[member] = 0;
    if (member == 0) group_triangles = group_tested = group_hidden = 0;
    barrier();

    const uint thread = group_index() * kCullThreads + member;
    Draw draw;
    uint list = kComputeList;
    uint triangles = 0;
    if (thread / kNodeChildren < list_length(kBatchQueue, params.node_capacity)) {
        draw = unpack_draw(nodes[thread / kNodeChildren]);
        draw.node = draw.node * kNodeChildren + thread % kNodeChildren;
        triangles = cull(draw, list);
    }
    uint place = 0;
    if (triangles != 0) {
        place = atomicAdd(group_counts[list], 1);
        atomicAdd(group_triangles, triangles);
    }
    barrier();
    if (member < kLists && group_counts[member] != 0)
        group_firsts[member] = reserve_clusters(member, group_counts[member]);
    if (member == kLists && group_triangles != 0)
        add_to_statistics(group_counts[kComputeList] + group_counts[kHardwareList], group_triangles);
    if (member == kLists + 1 && group_tested != 0) {
        atomicAdd(work.queues[own_queue(kTestedQueue)].count, group_tested);
        atomicAdd(work.queues[own_queue(kHiddenQueue)].count, group_hidden);
    }
    barrier();

    if (triangles == 0) return;
    place += group_firsts[list];
    if (place < params.cluster_capacity) {
        cluster_draws[list * params.first_hardware_draw + place] = pack_draw(draw);
    } else {
        spill(draw);
    }
}
