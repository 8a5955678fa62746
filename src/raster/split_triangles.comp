#version 460
// Cuts a cluster's large triangles into patches. The pages under all of them are counted through, and dealt out to the
// threads of all its shares, so a ground of two triangles takes no longer than a wall of a hundred.
#include "raster/patches.glsl"
#include "raster/spills.glsl"
#include "raster/targets.glsl"

layout(local_size_x = kClusterTriangles) in;

#include "raster/cluster.glsl"

layout(set = kWorkSet, binding = kNodesBinding, std430) readonly buffer Nodes {
    uvec2 nodes[];
};

shared uint page_ends[kClusterTriangles]; // for each triangle, the pages under it and all before it
shared uint group_words;
shared uint group_first;

// A prefix sum, by Hillis and Steele's doubling.
void count_pages(ProjectedCluster cluster, Rect dirty) {
    const uint thread = gl_LocalInvocationIndex;
    uint sum = 0;
    if (thread < cluster.triangle_count) {
        const Triangle triangle = triangle_at(cluster, thread);
        const Rect texels = intersect(texels_under(cluster.view, triangle), dirty);
        if (!is_empty(texels) && is_large(cluster, triangle, texels)) sum = area_of(pages_of(texels));
    }
    [[unroll]] for (uint reach = 1; reach < kClusterTriangles; reach *= 2) {
        page_ends[thread] = sum;
        barrier();
        if (thread >= reach) sum += page_ends[thread - reach];
        barrier();
    }
    page_ends[thread] = sum;
    barrier();
}

// By binary search.
uint triangle_over(uint counted_page) {
    uint index = 0;
    [[unroll]] for (uint reach = kClusterTriangles / 2; reach > 0; reach /= 2) {
        index += page_ends[index + reach - 1] <= counted_page ? reach : 0;
    }
    return index;
}

// Returns the number of the patch's target, or kNoTarget if there is nothing to draw.
uint cut_patch(ProjectedCluster cluster, Rect dirty, uint counted_page, out Patch cut) {
    const uint index = triangle_over(counted_page);
    const Triangle triangle = triangle_at(cluster, index);
    const Rect texels = intersect(texels_under(cluster.view, triangle), dirty);
    const Rect pages = pages_of(texels);
    const uint rest = page_ends[index] - 1 - counted_page;
    const ivec2 page = pages.low + place_in_rows(rest, size_of(pages).x);

    const Target target = target_of(cluster.draw.view, cluster.view.flags, page, cluster.layer);
    const uvec2 cells = target.cells & cells_under(texels, page);
    if (target.number == kNoTarget || cells == kNoCells) return kNoTarget;
    const ivec2 corner = page * kPageTexels;
    cut.texels = intersect(shifted(texels, -corner), texels_round(cells));
    cut.alpha_tested = !is_opaque(cluster.test);
    cut.style = style_of(cluster, triangle, index);
    const bool has_area = set_up(cluster.view, triangle, corner + kSetupReach, cut.setup);
    const bool in_slice = !may_be_sliced() ||
                          overlaps(target.slice, depth_range_over(cut.setup, shifted(cut.texels, ivec2(-kSetupReach))));
    return has_area && in_slice && patch_may_cover(cut.setup, cut.texels) ? target.number : kNoTarget;
}

// Returns the patch that was the end of its chain.
uint add_to_bin(uint target, uint first_word) {
    const uint bin = bin_of(target, params.phase);
    const uint chain = atomicAdd(bins[bin], 1) % kBinChains;
    return atomicExchange(bins[bin + 1 + chain], first_word);
}

void main() {
    if (group_index() >= list_length(kSplitQueue, split_job_capacity())) return;
    const uint thread = gl_LocalInvocationIndex;
    const Draw draw = unpack_draw(nodes[split_job_place(group_index())]);
    const uint share = nodes[split_job_place(group_index()) + 1].x;
    const uint shares = nodes[split_job_place(group_index()) + 1].y;
    const Rect dirty = dirty_texels(kStorage, draw.view);
    if (thread == 0) group_words = 0;
    const ProjectedCluster cluster = project_cluster(draw);
    count_pages(cluster, dirty);

    const uint total = page_ends[kClusterTriangles - 1];
    const uint words = patch_words(cluster.test);
    for (uint first = share * kClusterTriangles; first < total; first += shares * kClusterTriangles) {
        Patch cut;
        uint target = kNoTarget;
        if (first + thread < total) target = cut_patch(cluster, dirty, first + thread, cut);
        const uint place = target != kNoTarget ? atomicAdd(group_words, words) : 0;
        barrier();
        if (thread == 0 && group_words != 0) {
            group_first = reserve(kPatchQueue, group_words, 0, params.patch_capacity);
            if (group_first + group_words > params.patch_capacity)
                spill(draw, total * instances[draw.instance].cluster_count);
            group_words = 0;
        }
        barrier();
        if (target != kNoTarget && group_first + place + words <= params.patch_capacity) {
            cut.next = add_to_bin(target, group_first + place);
            store_patch(group_first + place, cut, cluster.mesh);
        }
    }
}
