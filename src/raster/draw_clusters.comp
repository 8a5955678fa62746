#version 460
// A workgroup for each cluster that survived culling. A small triangle takes one thread, and a medium one eight.
// Clusters that have large ones are listed again for split_triangles, in as many shares as their pages call for.

// Few enough that they seldom wait for one another, and that a cluster of separate quads keeps them all busy.
layout(local_size_x = 64) in;

#include "raster/cluster.glsl"
#include "raster/fill.glsl"
#include "raster/spills.glsl"

layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) readonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};
layout(set = kWorkSet, binding = kNodesBinding, std430) writeonly buffer Nodes {
    uvec2 nodes[];
};

const int kMostTexelsForOneThread = 48; // of a triangle's bounding rectangle
const ivec2 kMediumBlock = ivec2(4, 2);
const uint kMediumThreads = kMediumBlock.x * kMediumBlock.y;
const uint kSharePages = 256;
const uint kMostShares = 32;

shared uint medium_triangles[kClusterTriangles];
shared uint medium_count;
shared uint large_pages;

void draw_triangle(ProjectedCluster cluster, uint index, Triangle triangle, Rect texels, ivec2 block) {
    TriangleSetup setup;
    if (!set_up_small(cluster.view, triangle, texels.low, setup)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const Target target = target_of(cluster.draw.view, cluster.view.flags, page, cluster.layer);
        const Rect part = part_in_page(texels, page);
        // For a few texels the test of cells would cost more than it saves.
        const bool wanted = block == kOneThread ? target.number != kNoTarget : wants_any(target, part, page);
        if (wanted) fill(setup, texels.low, cluster.test, style_of(cluster, triangle, index), target, part, block);
    }
}

// A job is a draw, and then its share and how many there are.
void list_split_jobs(uvec2 draw) {
    const uint shares = clamp(large_pages / kSharePages, 1, kMostShares);
    const uint first = reserve(kSplitQueue, shares, 1, split_job_capacity());
    for (uint share = 0; share < shares && first + share < split_job_capacity(); ++share) {
        nodes[split_job_place(first + share)] = draw;
        nodes[split_job_place(first + share) + 1] = uvec2(share, shares);
    }
    if (first + shares > split_job_capacity()) {
        spill(unpack_draw(draw), large_pages * instances[unpack_draw(draw).instance].cluster_count);
    }
}

void main() {
    const uint count = list_length(kClusterQueue, params.cluster_capacity);
    const uint sharers = sharers_among(count, busy_cluster_groups());
    if (group_index() >= count * sharers) return;
    const uint sharer = group_index() & (sharers - 1);
    const uint thread = gl_LocalInvocationIndex;
    const uvec2 draw = cluster_draws[group_index() >> findMSB(sharers)];
    const Rect dirty = dirty_texels(kStorage, unpack_draw(draw).view);
    if (thread == 0) medium_count = large_pages = 0;
    const ProjectedCluster cluster = project_cluster(unpack_draw(draw));

    [[dont_unroll]] for (uint index = thread; index < cluster.triangle_count; index += gl_WorkGroupSize.x) {
        const Triangle triangle = triangle_at(cluster, index);
        const Rect texels = intersect(texels_under(cluster.view, triangle), dirty);
        if (!is_empty(texels)) {
            if (is_large(cluster, triangle, texels)) {
                atomicAdd(large_pages, area_of(pages_of(texels)));
            } else if ((index & (sharers - 1)) != sharer) {
                continue;
            } else if (area_of(texels) > kMostTexelsForOneThread) {
                medium_triangles[atomicAdd(medium_count, 1)] = index;
            } else {
                draw_triangle(cluster, index, triangle, texels, kOneThread);
            }
        }
    }
    barrier();

    for (uint i = thread / kMediumThreads; i < medium_count; i += gl_WorkGroupSize.x / kMediumThreads) {
        const Triangle triangle = triangle_at(cluster, medium_triangles[i]);
        draw_triangle(cluster, medium_triangles[i], triangle, intersect(texels_under(cluster.view, triangle), dirty),
                      kMediumBlock);
    }
    if (thread + sharer == 0 && large_pages != 0) list_split_jobs(draw);
}
