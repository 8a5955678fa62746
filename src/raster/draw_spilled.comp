#version 460
// Draws the instances that were spilled from full lists. It takes the culling passes' steps depth first, so it needs no
// list: the workgroups that share an instance all find its clusters, and deal out the pages under them. Its time
// follows the work that was spilled. Drawing a caster twice does no harm, so nothing needs to be undone.
#include "lod/records.h"

layout(local_size_x = kClusterTriangles) in;

#include "raster/cluster.glsl"
#include "raster/cull.glsl"
#include "raster/fill.glsl"
#include "raster/occlusion.glsl"
#include "raster/spills.glsl"
#include "raster/splats.glsl"

const uint kThreads = kClusterTriangles;

// At each depth of the search, the threads test a candidate each, and then all follow those that passed.
const uint kInstanceDepth = 0;
const uint kViewDepth = 1;
const uint kBatchDepth = 2;
const uint kClusterDepth = 3;

shared uint passed[kClusterDepth + 1][kThreads];
shared uint passed_counts[kClusterDepth + 1];
shared Rect cluster_texels[kThreads];
shared uint wide_triangles[kThreads];
shared uint wide_triangle_count;

// This workgroup's number among those that share an instance, and how many they are: a power of two.
struct Share {
    uint number;
    uint count;
};

// Returns how many passed. The whole workgroup calls it together, as it does all that follow.
uint gather(uint depth, bool passes, uint candidate) {
    barrier();
    if (gl_LocalInvocationIndex == 0) passed_counts[depth] = 0;
    barrier();
    if (passes) passed[depth][atomicAdd(passed_counts[depth], 1)] = candidate;
    barrier();
    return passed_counts[depth];
}

// With a thread for each small triangle, and then wide blocks of them for the rest.
void draw_in_page(Draw draw, Target target, Rect page) {
    const uint thread = gl_LocalInvocationIndex;
    const Instance instance = instances[draw.instance];
    const Cluster cluster = load_cluster(instance, draw.node);
    if (kind_of(cluster) == kSplatCluster) {
        draw_splats(load_view(kProjection, draw.view), instance, cluster, target, page);
        return;
    }
    barrier();
    if (thread == 0) wide_triangle_count = 0;
    const ProjectedCluster projected = project_cluster(draw, instance, cluster);
    if (thread < projected.triangle_count) {
        const Triangle triangle = triangle_at(projected, thread);
        const Rect texels = intersect(texels_under(projected.view, triangle), page);
        TriangleSetup setup;
        if (!is_empty(texels) && is_small(triangle) && area_of(texels) <= kWideThreads) {
            if (set_up_small(projected.view, triangle, texels.low, setup))
                fill(setup, texels.low, projected.test, style_of(projected, triangle, thread), target, texels,
                     kOneThread);
        } else if (!is_empty(texels)) {
            wide_triangles[atomicAdd(wide_triangle_count, 1)] = thread;
        }
    }
    barrier();
    const ivec2 base = page_corner(page.low) + kSetupReach;
    for (uint i = thread / kWideThreads; i < wide_triangle_count; i += kThreads / kWideThreads) {
        const Triangle triangle = triangle_at(projected, wide_triangles[i]);
        const Rect texels = intersect(texels_under(projected.view, triangle), page);
        TriangleSetup setup;
        if (set_up(projected.view, triangle, base, setup) && may_cover(setup, shifted(texels, -base)))
            fill(setup, base, projected.test, style_of(projected, triangle, wide_triangles[i]), target, texels,
                 kWideBlock);
    }
}

// Counted through the pages under a cluster, the first that is this workgroup's.
uint first_own_page(Draw draw, Share share) {
    return (share.number + (draw.node * kHashFactors.x >> 16) + draw.view * kHashFactors.y) & (share.count - 1);
}

void draw_cluster(Draw draw, Rect texels, Share share) {
    const Rect pages = pages_of(texels);
    const uint layer = cache_layer_of(load_view(kProjection, draw.view), instances[draw.instance]);
    for (uint i = first_own_page(draw, share); i < area_of(pages); i += share.count) {
        const ivec2 page = pages.low + place_in_rows(i, size_of(pages).x);
        const Target target = target_of(draw.view, page, layer);
        if (wants_any(target, texels, page)) draw_in_page(draw, target, part_in_page(texels, page));
    }
}

Rect cull(Draw draw, uint tier) {
    const View view = load_view(kProjection, draw.view);
    return cull_node(draw.view, view, instances[draw.instance], tier, draw.node, dirty_texels(kStorage, draw.view));
}

bool has_own_page(Draw draw, Rect texels, Share share) {
    if (is_empty(texels) || first_own_page(draw, share) >= area_of(pages_of(texels))) return false;
    return !culls_occluded() || !is_occluded(draw, load_view(kProjection, draw.view), instances[draw.instance], texels);
}

// Of the batches that have passed.
void draw_batches(uint view, uint instance, uint batches, Share share) {
    const uint thread = gl_LocalInvocationIndex;
    for (uint first = 0; first < batches; first += kThreads / kNodeChildren) {
        const uint batch = first + thread / kNodeChildren;
        const Draw own = Draw(view, instance, passed[kBatchDepth][batch] * kNodeChildren + thread % kNodeChildren);
        const Rect texels = batch < batches ? cull(own, kClusterTier) : kEmptyRect;
        const uint clusters = gather(kClusterDepth, has_own_page(own, texels, share), thread);
        cluster_texels[thread] = texels;
        barrier();
        for (uint i = 0; i < clusters; ++i) {
            const uint finder = passed[kClusterDepth][i];
            const uint node =
                passed[kBatchDepth][first + finder / kNodeChildren] * kNodeChildren + finder % kNodeChildren;
            draw_cluster(Draw(view, instance, node), cluster_texels[finder], share);
        }
    }
}

void draw_in_view(uint view, uint instance, Share share) {
    for (uint first = 0; first < node_count(instances[instance], kBatchTier); first += kThreads) {
        const uint batch = first + gl_LocalInvocationIndex;
        const bool needed = !is_empty(cull(Draw(view, instance, batch), kBatchTier));
        draw_batches(view, instance, gather(kBatchDepth, needed, batch), share);
    }
}

uint round_view_count() {
    if (kStorage == kHashedPages) return list_length(kDirtyFaceQueue, kMaxFaces) * kFaceViews;
    return params.view_groups * (kStorage == kDensePages ? kClipmapViews : 1);
}

uint round_view(uint index) {
    if (kStorage == kHashedPages) return view_of_mip(dirty_lists.faces[index / kFaceViews], index % kFaceViews);
    return kStorage == kImageLayer ? params.first_view + index : index;
}

void draw_instance(uint instance, Share share) {
    for (uint first = 0; first < round_view_count(); first += kThreads) {
        const uint index = first + gl_LocalInvocationIndex;
        const uint view = round_view(min(index, round_view_count() - 1));
        const bool needed =
            index < round_view_count() && is_spilled_in(spills[instance], view) &&
            needs_instance(view, load_view(kProjection, view), instances[instance], dirty_texels(kStorage, view));
        const uint count = gather(kViewDepth, needed, view);
        for (uint i = 0; i < count; ++i) draw_in_view(passed[kViewDepth][i], instance, share);
    }
}

// An instance's workgroups are consecutive, from a scattered one of its team.
Share share_of(uint instance) {
    const uint first = hash_below(instance * kHashFactors.x, params.team_groups);
    return Share((group_index() - first) & (params.team_groups - 1), sharers_of(spills[instance]));
}

void main() {
    const uint team = group_index() / params.team_groups;
    if (team >= params.spill_teams) return;
    for (uint first = team; first < params.instance_count; first += kThreads * params.spill_teams) {
        const uint instance = first + gl_LocalInvocationIndex * params.spill_teams;
        const Share share = share_of(min(instance, params.instance_count - 1));
        const bool is_mine = instance < params.instance_count && share.number < share.count;
        const uint count = gather(kInstanceDepth, is_mine, instance);
        for (uint i = 0; i < count; ++i) draw_instance(passed[kInstanceDepth][i], share_of(passed[kInstanceDepth][i]));
    }
}
