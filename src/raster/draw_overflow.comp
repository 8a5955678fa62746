#version 460
// Runs only when a work list was too short. A few workgroups for each dirty page then find and draw everything that
// touches it, with no list in memory. Drawing a caster twice does no harm, so nothing needs to be undone.
#include "geometry/records.h"

layout(local_size_x = kClusterTriangles) in;

#include "raster/cluster.glsl"
#include "raster/cull.glsl"
#include "raster/fill.glsl"

const uint kThreads = kClusterTriangles;

// A bit for each thread.
shared uint instance_hits[kThreads / 32];
shared uint cluster_hits[kThreads / 32];

shared uint team_triangles[kThreads];
shared uint team_triangle_count;

// With a thread for each small triangle, and then teams for the rest.
void draw_cluster(Draw draw, Rect page) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) team_triangle_count = 0;
    const Placed placed = place_cluster(draw);
    const Destination destination = destination_of(draw.view, page.low >> kPageShift, placed.layer);
    const ivec2 base = page.low + kShapeReach;
    if (thread < placed.triangle_count) {
        const Triangle triangle = triangle_at(placed, thread);
        const Rect texels = intersect(texels_under(placed.view, triangle), page);
        Shape shape;
        if (!is_empty(texels) && is_small(triangle) && area_of(texels) <= kTeamThreads) {
            if (set_up_small(placed.view, triangle, texels.low, shape))
                fill(shape, texels.low, placed.test, destination, texels, ivec2(0), ivec2(1));
        } else if (!is_empty(texels)) {
            team_triangles[atomicAdd(team_triangle_count, 1)] = thread;
        }
    }
    barrier();
    for (uint i = thread / kTeamThreads; i < team_triangle_count; i += kThreads / kTeamThreads) {
        const Triangle triangle = triangle_at(placed, team_triangles[i]);
        const Rect texels = intersect(texels_under(placed.view, triangle), page);
        Shape shape;
        if (set_up(placed.view, triangle, base, shape))
            fill(shape, base, placed.test, destination, texels, place_in_block(thread), kTeamBlock);
    }
}

void draw_slice(uint view_index, uint instance_index, Rect page) {
    const uint thread = gl_LocalInvocationIndex;
    const uint cluster_count = instances[instance_index].cluster_count;
    const uint slice = (group_index() + instance_index) % kOverflowSlices;
    for (uint first = slice; first < cluster_count; first += kThreads * kOverflowSlices) {
        if (thread < kThreads / 32) cluster_hits[thread] = 0;
        barrier();
        const uint cluster = first + thread * kOverflowSlices;
        if (!is_empty(
                cull_node(view_index, load_view(kKind, view_index), instances[instance_index], 0, cluster, page))) {
            atomicOr(cluster_hits[thread / 32], 1u << thread % 32);
        }
        barrier();
        for (uint word = 0; word < kThreads / 32; ++word) {
            for (uint hits = cluster_hits[word]; hits != 0; hits &= hits - 1) {
                const uint hit = first + (word * 32 + findLSB(hits)) * kOverflowSlices;
                draw_cluster(Draw(view_index, instance_index, hit), page);
                barrier();
            }
        }
        barrier();
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (group_index() / kOverflowSlices >= dirty_page_count()) return;
    const uint address = dirty_page(group_index() / kOverflowSlices);
    const uint view_index = view_of(address);
    const View view = load_view(kKind, view_index);
    const Rect page = intersect(texels_of(Rect(page_of(address), page_of(address))), dirty_texels(kKind, view_index));
    for (uint first = 0; first < params.instance_count; first += kThreads) {
        if (thread < kThreads / 32) instance_hits[thread] = 0;
        barrier();
        if (first + thread < params.instance_count) {
            const Instance instance = instances[first + thread];
            if (needs_drawing(view_index, layer_of(view, instance),
                              intersect(page, instance_footprint(kKind, view, instance)))) {
                atomicOr(instance_hits[thread / 32], 1u << thread % 32);
            }
        }
        barrier();
        for (uint word = 0; word < kThreads / 32; ++word) {
            for (uint hits = instance_hits[word]; hits != 0; hits &= hits - 1) {
                draw_slice(view_index, first + word * 32 + findLSB(hits), page);
            }
        }
        barrier();
    }
}
