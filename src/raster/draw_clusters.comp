#version 460
// A workgroup for each cluster that survived culling. A small triangle takes a thread and a middling one a squad.
// Clusters that have large ones are listed again for split_triangles, in as many slices as their pages call for.
// Few enough that they seldom wait for one another, and that a cluster of separate quads keeps them all busy.
layout(local_size_x = 64) in;

#include "raster/cluster.glsl"
#include "raster/fill.glsl"

layout(set = kWorkSet, binding = kClusterDrawsBinding, std430) readonly buffer ClusterDraws {
    uvec2 cluster_draws[];
};
layout(set = kWorkSet, binding = kNodesBinding, std430) writeonly buffer Nodes {
    uvec2 nodes[];
};

const ivec2 kSquad = ivec2(4, 2);
const uint kSquadThreads = kSquad.x * kSquad.y;
const int kMostThreadTexels = 48; // of a triangle's bounding rectangle
const uint kSlicePages = 256;
const uint kMostSlices = 32;

shared uint squad_triangles[kClusterTriangles];
shared uint squad_triangle_count;
shared uint large_pages;

void draw_small(Placed placed, Triangle triangle, Rect texels, ivec2 place, ivec2 block) {
    Shape shape;
    if (!set_up_small(placed.view, triangle, texels.low, shape)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const Destination destination = destination_of(placed.view_index, page, placed.layer);
        const Rect part = part_in_page(texels, page);
        // For a few texels the test of cells would cost more than it saves.
        const bool wanted =
            destination.target != 0 && (block.x == 1 || (destination.cells & cells_under(part, page)) != uvec2(0));
        if (wanted) fill(shape, texels.low, placed.test, destination, part, place, block);
    }
}

// The list of tier 2 is done with, so this takes its place: a draw, then its slice and how many there are.
void list_for_splitting(uvec2 draw) {
    const uint slices = clamp(large_pages / kSlicePages, 1, kMostSlices);
    const uint first = reserve(kSplitQueue, slices, 1, params.node_capacity / 2);
    for (uint slice = 0; slice < slices && first + slice < params.node_capacity / 2; ++slice) {
        nodes[params.node_capacity + 2 * (first + slice)] = draw;
        nodes[params.node_capacity + 2 * (first + slice) + 1] = uvec2(slice, slices);
    }
}

void main() {
    if (group_index() >= list_length(kClusterQueue, params.cluster_capacity)) return;
    const uint thread = gl_LocalInvocationIndex;
    const uvec2 draw = cluster_draws[group_index()];
    const Rect dirty = dirty_texels(kKind, unpack_draw(draw).view);
    if (thread == 0) squad_triangle_count = large_pages = 0;
    const Placed placed = place_cluster(unpack_draw(draw));

    [[dont_unroll]] for (uint index = thread; index < placed.triangle_count; index += gl_WorkGroupSize.x) {
        const Triangle triangle = triangle_at(placed, index);
        const Rect texels = intersect(texels_under(placed.view, triangle), dirty);
        if (!is_empty(texels)) {
            if (is_large(triangle, texels)) {
                atomicAdd(large_pages, area_of(pages_of(texels)));
            } else if (area_of(texels) > kMostThreadTexels) {
                squad_triangles[atomicAdd(squad_triangle_count, 1)] = index;
            } else {
                draw_small(placed, triangle, texels, ivec2(0), ivec2(1));
            }
        }
    }
    barrier();

    if (thread == 0 && large_pages != 0) list_for_splitting(draw);
    for (uint i = thread / kSquadThreads; i < squad_triangle_count; i += gl_WorkGroupSize.x / kSquadThreads) {
        const Triangle triangle = triangle_at(placed, squad_triangles[i]);
        draw_small(placed, triangle, intersect(texels_under(placed.view, triangle), dirty),
                   ivec2(thread % kSquad.x, thread % kSquadThreads / kSquad.x), kSquad);
    }
}
