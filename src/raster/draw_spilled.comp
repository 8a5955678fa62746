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

// Returns how many passed. The whole workgroup calls it together, as it does the functions that draw.
uint gather(uint depth, bool passes, uint candidate) {
    if (gl_LocalInvocationIndex == 0) passed_counts[depth] = 0;
    barrier();
    if (passes) passed[depth][atomicAdd(passed_counts[depth], 1)] = candidate;
    barrier();
    return passed_counts[depth];
}

// Lists this thread's triangle if it is wide. Returns whether it is left to draw that alone.
bool keeps_own_triangle(ProjectedCluster projected, Rect page) {
    const Triangle triangle = triangle_at(gl_LocalInvocationIndex, false);
    const Rect texels = intersect(texels_under(projected.view, triangle), page);
    if (is_empty(texels)) return false;
    if (is_small(triangle) && area_of(texels) <= kWideThreads) return true;
    wide_triangles[atomicAdd(wide_triangle_count, 1)] = gl_LocalInvocationIndex;
    return false;
}

void draw_triangle(ProjectedCluster projected, uint index, bool is_own, Target target, Rect page) {
    const Triangle triangle = triangle_at(projected, index);
    const Rect texels = intersect(texels_under(projected.view, triangle), page);
    const ivec2 base = is_own ? texels.low : page_corner(page.low) + kSetupReach;
    TriangleSetup setup;
    if (is_own ? set_up_small(projected.view, triangle, base, setup)
               : set_up(projected.view, triangle, base, setup) && may_cover(setup, shifted(texels, -base)))
        fill(setup, base, projected.test, style_of(projected, triangle, index), target, texels,
             is_own ? kOneThread : kWideBlock);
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
    const bool has_own = thread < projected.triangle_count && keeps_own_triangle(projected, page);
    barrier();
    // Its own comes before the list's first, so that the shader holds fill() once.
    const int step = int(kThreads / kWideThreads);
    const int first = int(thread / kWideThreads) - (has_own ? step : 0);
    [[dont_unroll]] for (int i = first; i < int(wide_triangle_count); i += step)
        draw_triangle(projected, i < 0 ? thread : wide_triangles[i], i < 0, target, page);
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

uint round_view_count() {
    if (kStorage == kHashedPages) return list_length(kDirtyFaceQueue, kMaxFaces) * kFaceViews;
    return params.view_groups * (kStorage == kDensePages ? kClipmapViews : 1);
}

uint round_view(uint index) {
    if (kStorage == kHashedPages) return view_of_mip(dirty_lists.faces[index / kFaceViews], index % kFaceViews);
    return kStorage == kImageLayer ? params.first_view + index : index;
}

// An instance's workgroups are consecutive, from a scattered one of its team.
Share share_of(uint instance) {
    const uint first = hash_below(instance * kHashFactors.x, params.team_groups);
    return Share((group_index() - first) & (params.team_groups - 1), sharers_of(spills[instance]));
}

// Where the search is. It is one loop and not four in one another, which would take several times as long to compile.
struct Search {
    uint team;
    Draw draw; // its node is the place in `passed` of the first batch whose clusters are being tested
    Share share;
    uint batch_count;
};

uint candidate_count(uint depth, Search search) {
    if (depth == kInstanceDepth)
        return divide_up(max(params.instance_count, search.team) - search.team, params.spill_teams);
    if (depth == kViewDepth) return round_view_count();
    return depth == kBatchDepth ? node_count(instances[search.draw.instance], kBatchTier) : kThreads;
}

uint cluster_of(Search search, uint thread) {
    return passed[kBatchDepth][search.draw.node + thread / kNodeChildren] * kNodeChildren + thread % kNodeChildren;
}

// Whether a candidate passes. It comes back as what the search is to follow.
bool test(uint depth, Search search, inout uint candidate) {
    if (depth == kInstanceDepth) {
        candidate = search.team + candidate * params.spill_teams;
        return share_of(candidate).number < share_of(candidate).count;
    }
    Draw draw = search.draw;
    if (depth == kViewDepth) draw.view = candidate = round_view(candidate);
    const View view = load_view(kProjection, draw.view);
    const Instance instance = instances[draw.instance];
    const Rect dirty = dirty_texels(kStorage, draw.view);
    if (depth == kViewDepth)
        return is_spilled_in(spills[draw.instance], draw.view) && !is_empty(instance_texels(view, instance, dirty));

    const bool is_cluster = depth == kClusterDepth;
    if (is_cluster && draw.node + candidate / kNodeChildren >= search.batch_count) return false;
    draw.node = is_cluster ? cluster_of(search, candidate) : candidate;
    const Rect texels = cull_node(draw.view, view, instance, is_cluster ? kClusterTier : kBatchTier, draw.node, dirty);
    if (is_empty(texels) || !is_cluster) return !is_empty(texels);
    cluster_texels[candidate] = texels;
    return first_own_page(draw, search.share) < area_of(pages_of(texels)) &&
           !(culls_occluded() && is_occluded(draw, view, instance, texels));
}

void main() {
    const uint team = group_index() / params.team_groups;
    if (team >= params.spill_teams) return;
    Search search = Search(team, Draw(0, 0, 0), Share(0, 1), 0);
    // For each depth: its candidates that have been tested, those of the last few that passed, and those followed.
    uvec4 tested = uvec4(0);
    uvec4 counts = uvec4(0);
    uvec4 followed = uvec4(0);
    for (int depth = 0; depth >= 0;) {
        if (followed[depth] < counts[depth]) {
            const uint found = passed[depth][followed[depth]];
            if (depth == kClusterDepth) {
                draw_cluster(Draw(search.draw.view, search.draw.instance, cluster_of(search, found)),
                             cluster_texels[found], search.share);
                ++followed[depth];
                continue;
            }
            if (depth == kInstanceDepth) search = Search(team, Draw(0, found, 0), share_of(found), 0);
            if (depth == kViewDepth) search.draw.view = found;
            search.draw.node = followed[depth];
            search.batch_count = counts[depth];
            followed[depth] += depth == kBatchDepth ? kThreads / kNodeChildren : 1;
            ++depth;
            tested[depth] = counts[depth] = 0;
        } else if (tested[depth] < candidate_count(depth, search)) {
            uint candidate = tested[depth] + gl_LocalInvocationIndex;
            barrier();
            const bool passes = candidate < candidate_count(depth, search) && test(depth, search, candidate);
            counts[depth] = gather(depth, passes, candidate);
            tested[depth] += kThreads;
            followed[depth] = 0;
        } else {
            --depth;
        }
    }
}
