#version 460
// Runs only when a work list was too short. A few workgroups for each dirty page then find and draw everything that
// touches it, with no list in memory. Drawing a caster twice does no harm, so nothing needs to be undone.
#include "lod/records.h"

layout(local_size_x = kClusterTriangles) in;

#include "raster/cluster.glsl"
#include "raster/cull.glsl"
#include "raster/fill.glsl"

const uint kThreads = kClusterTriangles;

// A bit for each thread.
shared uint instance_hits[kThreads / 32];
shared uint cluster_hits[kThreads / 32];

shared uint wide_triangles[kThreads];
shared uint wide_triangle_count;

// With a thread for each small triangle, and then wide blocks of them for the rest.
void draw_cluster(Draw draw, Rect page) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) wide_triangle_count = 0;
    const ProjectedCluster projected = project_cluster(draw);
    const Target target = target_of(draw.view, page_of_texel(page.low), projected.layer);
    const ivec2 base = page.low + kSetupReach;
    if (thread < projected.triangle_count) {
        const Triangle triangle = triangle_at(projected, thread);
        const Rect texels = intersect(texels_under(projected.view, triangle), page);
        TriangleSetup setup;
        if (!is_empty(texels) && is_small(triangle) && area_of(texels) <= kWideThreads) {
            if (set_up_small(projected.view, triangle, texels.low, setup))
                fill(setup, texels.low, projected.test, target, texels, kOneThread);
        } else if (!is_empty(texels)) {
            wide_triangles[atomicAdd(wide_triangle_count, 1)] = thread;
        }
    }
    barrier();
    for (uint i = thread / kWideThreads; i < wide_triangle_count; i += kThreads / kWideThreads) {
        const Triangle triangle = triangle_at(projected, wide_triangles[i]);
        const Rect texels = intersect(texels_under(projected.view, triangle), page);
        TriangleSetup setup;
        if (set_up(projected.view, triangle, base, setup))
            fill(setup, base, projected.test, target, texels, kWideBlock);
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
        if (!is_empty(cull_node(view_index, load_view(kProjection, view_index), instances[instance_index], kClusterTier,
                                cluster, page))) {
            atomicOr(cluster_hits[thread / 32], 1u << (thread % 32));
        }
        barrier();
        for (uint word = 0; word < kThreads / 32; ++word) {
            for (uint hits = cluster_hits[word]; hits != 0; hits = without_lowest_bit(hits)) {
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
    const uint view_index = view_of_address(address);
    const View view = load_view(kProjection, view_index);
    const Rect page = intersect(texels_of(Rect(page_of_address(address), page_of_address(address))),
                                dirty_texels(kStorage, view_index));
    for (uint first = 0; first < params.instance_count; first += kThreads) {
        if (thread < kThreads / 32) instance_hits[thread] = 0;
        barrier();
        if (first + thread < params.instance_count) {
            const Instance instance = instances[first + thread];
            if (needs_instance(view_index, view, instance, page)) {
                atomicOr(instance_hits[thread / 32], 1u << (thread % 32));
            }
        }
        barrier();
        for (uint word = 0; word < kThreads / 32; ++word) {
            for (uint hits = instance_hits[word]; hits != 0; hits = without_lowest_bit(hits)) {
                draw_slice(view_index, first + word * 32 + findLSB(hits), page);
            }
        }
        barrier();
    }
}
