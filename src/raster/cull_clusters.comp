#version 460
// A thread for each cluster of each listed batch. Survivors go to draw_clusters, to draw_foliage or to the hardware.
#include "raster/cull.glsl"
#include "raster/foliage_jobs.glsl"
#include "raster/occlusion.glsl"
#include "raster/spills.glsl"
#include "raster/splat_count.glsl"

layout(local_size_x = kCullThreads) in;
layout(set = kWorkSet, binding = kNodesBinding, std430) readonly buffer Nodes {
    uvec2 nodes[];
};
layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) writeonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};

const uint kComputeList = 0;
const uint kHardwareList = 1;
const uint kFoliageList = 2;
const uint kLists = 3;
const uint kNoList = kLists;

const int kTexelsLikeACluster = 1024;

// In texels. Wider leaves are better drawn as patches.
const float kWidestCardCluster = 5.5 * kPageTexels;
const float kWidestLeafCluster = 3 * kPageTexels;

shared uint group_counts[kLists];
shared uint group_firsts[kLists];
shared uint group_clusters;
shared uint group_triangles;
shared uint group_splats;
shared uint group_tested;
shared uint group_hidden;

// The hardware clips in floats, which would leave holes in a triangle that passes much closer to a local light than its
// corners are.
bool can_be_clipped(View view, Instance instance, uint cluster) {
    if (kProjection != kPerspective) return true;
    const float most_sizes_per_distance = 128;
    const ViewBox box = project(kProjection, view, instance, load_cluster_box(instance, cluster));
    return largest(box.high - box.low) < most_sizes_per_distance * largest(max(box.low, -box.high));
}

// It does not depend on which pages are dirty, so a page comes out the same in any frame. Opaque leaves have many small
// triangles, whose vertices draw_clusters shares.
bool has_spans(View view, Instance instance, Cluster cluster, uint node) {
    const float size = 2 * length(load_box(instance, kClusterTier, node).half_size) * stretch_of(instance);
    const uint kind = kind_of(cluster);
    const float widest = kind == kCardCluster ? kWidestCardCluster : kWidestLeafCluster;
    return kProjection == kOrthographic && (kind == kCardCluster || (kind == kLeafCluster && cluster.uvs != 0)) &&
           size * view.texels_per_unit <= widest;
}

// Returns the list that the cluster belongs in.
uint cull(Draw draw, out Rect texels, out uint leaves) {
    if (params.phase == kFirstPhase && culls_occluded() && !was_visible(draw)) return kNoList;
    const Instance instance = instances[draw.instance];
    const View view = load_view(kProjection, draw.view);
    texels = cull_node(draw.view, view, instance, kClusterTier, draw.node, dirty_texels(kStorage, draw.view));
    if (is_empty(texels)) return kNoList;
    const Cluster cluster = load_cluster(instance, draw.node);
    const bool is_spanned = has_spans(view, instance, cluster, draw.node);
    if (params.phase == kSecondPhase) {
        // A wide cluster of leaves costs as much as many others.
        const uint cost = 1 + (is_spanned ? min(area_of(texels), kPageTexels * kPageTexels) / kTexelsLikeACluster : 0);
        const bool is_hidden = is_occluded(draw, view, instance, texels);
        const bool can_wait = is_hidden || (is_spanned && is_mostly_occluded(draw, view, instance, texels));
        atomicAdd(group_tested, cost);
        if (can_wait) {
            atomicAdd(group_hidden, is_hidden ? cost : cost / 4);
        } else {
            note_visible(draw);
        }
        if (is_hidden || was_visible(draw)) return kNoList;
    }
    atomicAdd(group_clusters, 1);
    leaves = leaf_count(cluster);
    if (kind_of(cluster) == kSplatCluster) {
        atomicAdd(group_splats, drawn_splat_count(view, instance, cluster));
        return kFoliageList;
    }
    atomicAdd(group_triangles, triangle_count(cluster));
    const bool is_wide = area_of(texels) >= params.hardware_texels * triangle_count(cluster);
    if (is_wide && can_be_clipped(view, instance, draw.node)) return kHardwareList;
    return is_spanned ? kFoliageList : kComputeList;
}

uint reserve_entries(uint list, uint count) {
    if (list == kFoliageList) return reserve(kFoliageQueue, count, 1, params.patch_capacity);
    return reserve(list == kComputeList ? kClusterQueue : kHardwareQueue, count, 1, params.cluster_capacity);
}

void add_to_statistics() {
    atomicAdd(work.clusters, group_clusters);
    if (group_triangles != 0 && atomicAdd(work.triangles.x, group_triangles) > ~group_triangles)
        atomicAdd(work.triangles.y, 1);
    if (group_splats != 0 && atomicAdd(work.splats.x, group_splats) > ~group_splats) atomicAdd(work.splats.y, 1);
}

void main() {
    if (params.phase == kSecondPhase && !culls_occluded()) return;
    const uint member = gl_LocalInvocationIndex;
    if (member < kLists) group_counts[member] = 0;
    if (member == 0) group_clusters = group_triangles = group_splats = group_tested = group_hidden = 0;
    barrier();

    const uint thread = group_index() * kCullThreads + member;
    Draw draw;
    uint list = kNoList;
    Rect texels;
    uint leaves;
    if (thread / kNodeChildren < list_length(kBatchQueue, params.node_capacity)) {
        draw = unpack_draw(nodes[thread / kNodeChildren]);
        draw.node = draw.node * kNodeChildren + thread % kNodeChildren;
        list = cull(draw, texels, leaves);
    }
    const uint entries = list == kFoliageList ? foliage_job_count(texels, leaves) : 1;
    uint place = list != kNoList ? atomicAdd(group_counts[list], entries) : 0;
    barrier();
    if (member < kLists && group_counts[member] != 0)
        group_firsts[member] = reserve_entries(member, group_counts[member]);
    if (member == kLists && group_clusters != 0) add_to_statistics();
    if (member == kLists + 1 && group_tested != 0) {
        atomicAdd(work.queues[own_queue(kTestedQueue)].count, group_tested);
        atomicAdd(work.queues[own_queue(kHiddenQueue)].count, group_hidden);
    }
    barrier();

    if (list == kNoList) return;
    place += group_firsts[list];
    if (place + entries > (list == kFoliageList ? params.patch_capacity : params.cluster_capacity)) spill(draw);
    if (list == kFoliageList) {
        list_foliage_jobs(place, draw, texels, leaves);
    } else if (place < params.cluster_capacity) {
        cluster_draws[list * params.first_hardware_draw + place] = pack_draw(draw);
    }
}
