// Draws a cluster of leaves or cards into one page of a sun's view, by spans: each is one row of one leaf, found from
// its edges without testing a texel. The rows of all the leaves are dealt out to the threads, so leaves of any size
// keep them busy. A leaf is a triangle, or the whole parallelogram of a card. The shader declares its size before
// including this.
#ifndef GNOMON_RASTER_SPANS_GLSL
#define GNOMON_RASTER_SPANS_GLSL

#include "raster/foliage_jobs.glsl"
#include "raster/occlusion.glsl"
#include "raster/planes.glsl"
#include "raster/store.glsl"

// Texels count from the page's corner, with their centres at whole numbers.
struct Leaf {
    vec4 left_edges; // two lines, each as its change for a row and its place in row 0
    vec4 right_edges;
    vec3 depth; // as in Planes, like the UVs
    float greatest_depth;
    vec3 u;
    int first_row; // less the rows of the leaves before it
    vec3 v;
    uint unsure_cells; // as in AlphaSampler, or kAllCellsUnsure
};

const uint kAllCellsUnsure = ~0u;

shared Leaf leaves[gl_WorkGroupSize.x];
shared uint first_spans[gl_WorkGroupSize.x];
shared uint leaves_and_spans; // their counts, in one word so that both are reserved in one order

shared float least_depths[kCellsPerPage]; // in the second phase, as the first left them

const uint kSpanCountBits = 16;

// Corners lie on subtexels. Rows are sampled a little off those, so that none passes through a corner.
const float kRowOffset = 0.25 / kSubtexels;

// It has the same bits for both leaves that share the edge, so they leave no crack.
void add_edge(inout Leaf leaf, vec2 from, vec2 to, float winding) {
    if (from.y == to.y) return;
    const vec2 lower = from.y < to.y ? from : to;
    precise float slope = (to.x - from.x) / (to.y - from.y);
    precise float place = lower.x - lower.y * slope;
    if ((from.y < to.y) == (winding > 0)) {
        leaf.right_edges = vec4(slope, place, leaf.right_edges.xy);
    } else {
        leaf.left_edges = vec4(slope, place, leaf.left_edges.xy);
    }
}

// Whether the first phase has covered the cells of two texels, above a depth.
bool is_covered(ivec2 texel, ivec2 other, float depth) {
    return params.phase == kSecondPhase &&
           min(least_depths[cell_number(texel / kCellTexels)], least_depths[cell_number(other / kCellTexels)]) > depth;
}

// Without wrapping if it can be, as for most leaves.
void set_uvs(inout Leaf leaf, Triangle triangle, bool is_card, mat2x3 weights, AlphaTest test) {
    const vec2 to_b = triangle.uvts[1].xy - triangle.uvts[0].xy;
    const vec2 to_c = triangle.uvts[2].xy - triangle.uvts[0].xy;
    const vec2 to_last = is_card ? to_b + to_c : vec2(0);
    vec2 first = triangle.uvts[0].xy;
    first -= whole_tiles_at(test, first + 0.4 * (to_b + to_c));
    const vec2 low = first + min(min(to_b, to_c), min(to_last, 0));
    const vec2 high = first + max(max(to_b, to_c), max(to_last, 0));
    leaf.u = weights * vec2(to_b.x, to_c.x) + vec3(0, 0, first.x);
    leaf.v = weights * vec2(to_b.y, to_c.y) + vec3(0, 0, first.y);
    const bool wraps = largest(max(-low, high - 1) * test.size) > 0.25;
    const AlphaSampler alpha = sampler_of(test, transpose(mat2(leaf.u.xy, leaf.v.xy)), 0);
    leaf.unsure_cells = wraps || !alpha.has_micromap ? kAllCellsUnsure : alpha.unsure_cells;
}

// `texels` count from the page's corner, which is `page_corner` as project() counts.
void add_leaf(View view, Triangle triangle, bool is_card, AlphaTest test, Target target, vec2 page_corner,
              Rect texels) {
    vec3 corners[4];
    [[unroll]] for (int i = 0; i < 3; ++i) {
        precise vec2 place = (triangle.corners[i].xy / kSubtexels - page_corner) - (0.5 + kRowOffset);
        corners[i] = vec3(place, triangle.corners[i].z);
    }
    const vec3 to_b = corners[1] - corners[0];
    const vec3 to_c = corners[2] - corners[0];
    corners[3] = is_card ? corners[1] + to_c : corners[1];
    const vec3 low = min(min(corners[0], corners[1]), min(corners[2], corners[3]));
    const vec3 high = max(max(corners[0], corners[1]), max(corners[2], corners[3]));
    const Rect covered = intersect(Rect(ivec2(ceil(max(low.xy, -1))), ivec2(floor(min(high.xy, kPageTexels)))), texels);
    const float area = to_b.x * to_c.y - to_b.y * to_c.x;
    if (is_empty(covered) || area == 0 || !is_finite(high - low)) return;

    // Of the second corner and the third.
    const vec4 steps = vec4(to_c.y, -to_c.x, -to_b.y, to_b.x) / area;
    const mat2x3 weights = mat2x3(steps.xy, -dot(steps.xy, corners[0].xy), steps.zw, -dot(steps.zw, corners[0].xy));
    Leaf leaf;
    leaf.depth = weights * vec2(to_b.z, to_c.z);
    const float bias = caster_bias(view, triangle, leaf.depth, ivec2(0));
    if (may_be_sliced() && !overlaps(target.slice, vec2(low.z, high.z) - bias)) return;
    leaf.depth.z += corners[0].z - bias;
    leaf.greatest_depth = high.z - bias;
    if (largest(vec2(size_of(covered))) <= kCellTexels && is_covered(covered.low, covered.high, leaf.greatest_depth) &&
        is_covered(corner_of(covered, 1), corner_of(covered, 2), leaf.greatest_depth))
        return;
    leaf.left_edges = vec2(0, -kHuge).xyxy;
    leaf.right_edges = vec2(0, kHuge).xyxy;
    add_edge(leaf, corners[0].xy, corners[1].xy, area);
    add_edge(leaf, corners[1].xy, corners[3].xy, area);
    add_edge(leaf, corners[3].xy, corners[2].xy, area);
    add_edge(leaf, corners[2].xy, corners[0].xy, area);
    if (!is_opaque(test)) set_uvs(leaf, triangle, is_card, weights, test);

    const uint before = atomicAdd(leaves_and_spans, (1u << kSpanCountBits) + size_of(covered).y);
    const uint first_span = before & low_bits(kSpanCountBits);
    leaf.first_row = covered.low.y - int(first_span);
    leaves[before >> kSpanCountBits] = leaf;
    first_spans[before >> kSpanCountBits] = first_span;
}

// A run is up to this many texels of a span, with two bits for each.
const int kRunTexels = int(kCellsPerWord);
const uint kWholeRun = 0x55555555u;

// Those of a `run` that the alpha test keeps. `uv` is that of its first.
uint solid_in_run(AlphaTest test, uint unsure_cells, uint run, vec2 uv, vec2 uv_step) {
    uint solid = 0;
    uint unsure = run;
    if (unsure_cells != kAllCellsUnsure) {
        // Several reads are under way at once.
        const int kReads = 4;
        uint states = 0;
        vec2 next = uv;
        [[dont_unroll]] for (int shift = 0; shift <= findMSB(run); shift += 2 * kReads, next += kReads * uv_step) {
            uint few = 0;
            [[unroll]] for (int i = 0; i < kReads; ++i) {
                few |= (micromap_at(test, clamp(next + i * uv_step, 0, 1)) & (kSolidCell | kEdgeCell)) << (2 * i);
            }
            states |= few << shift;
        }
        unsure = unsure_cells != 0 ? run & (states / kEdgeCell) : 0;
        solid = run & states & ~unsure;
    }
    for (; unsure != 0; unsure = without_lowest_bit(unsure)) {
        vec2 own = uv + uv_step * (findLSB(unsure) / 2);
        if (unsure_cells == kAllCellsUnsure) own = wrapped(test, own);
        if (is_solid_at_point(test, clamp(own, 0, 1))) solid |= lowest_bit(unsure);
    }
    return solid;
}

void draw_span(Leaf leaf, int row, AlphaTest test, bool is_speck, Target target, Rect texels) {
    const vec2 left = exact_multiply_add(leaf.left_edges.xz, row, leaf.left_edges.yw);
    const vec2 right = exact_multiply_add(leaf.right_edges.xz, row, leaf.right_edges.yw);
    const int end = int(ceil(min(min(right.x, right.y), texels.high.x + 1)));
    for (int x = int(ceil(max(largest(left), texels.low.x))); x < end; x += kRunTexels) {
        if (is_covered(ivec2(x, row), ivec2(min(x + kRunTexels, end) - 1, row), leaf.greatest_depth)) continue;
        const vec3 first = vec3(x, row, 1);
        uint run = kWholeRun >> (2 * max(x + kRunTexels - end, 0));
        for (int i = 0; kCountsTexels && i < bitCount(run); ++i) count_texel(target, ivec2(x + i, row));
        if (!is_opaque(test)) {
            const vec2 uv = vec2(dot(leaf.u, first), dot(leaf.v, first));
            run = solid_in_run(test, leaf.unsure_cells, run, uv, vec2(leaf.u.x, leaf.v.x));
        }
        const float depth = dot(leaf.depth, first);
        while (run != 0) {
            const int i = int(take_highest_bit(run) / 2);
            keep_nearest(
                target, ivec2(x + i, row),
                tagged(min(depth + leaf.depth.x * small_as_floats(ivec2(i)).x, leaf.greatest_depth), is_speck));
        }
    }
}

// By binary search.
uint leaf_of_span(uint span, uint leaf_count) {
    uint index = 0;
    [[unroll]] for (uint reach = gl_WorkGroupSize.x / 2; reach > 0; reach /= 2) {
        index += all(bvec2(index + reach < leaf_count, first_spans[index + reach] <= span)) ? reach : 0;
    }
    return index;
}

// It gets its corners by one matrix, which is quicker than project_corner() and rounds about as little.
Triangle load_leaf(View view, Instance instance, Cluster cluster, uint index, float error) {
    const bool is_card = kind_of(cluster) == kCardCluster;
    const uvec3 stored = is_card ? 3 * index + uvec3(0, 1, 2) : load_triangle(instance, cluster, index);
    const ViewPoint origin = project(kOrthographic, view, instance, cluster.grid_corner);
    const mat3 turn = view_from_object(view, instance);
    Triangle triangle;
    mat3x4 blend;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        vec3 position = load_point(instance, positions_of(cluster), stored[i]);
        if (is_deformed(instance)) {
            position = load_deformed_position(instance, load_bindings(instance, cluster), stored[i]);
        } else if (is_skinned(instance)) {
            if (i == 0 || !is_card)
                blend = blend_joints(instance, load_bindings(instance, cluster), is_card ? index : stored[i]);
            position = vec4(position, 1) * blend;
        }
        const vec3 point = origin.position + turn * (position - cluster.grid_corner);
        triangle.corners[i] = vec4(roundEven(point.xy * kSubtexels), point.z, error + 2 * origin.rounding);
        triangle.uvts[i] = cluster.uvs != 0 ? load_point(instance, uvts_of(instance, cluster), stored[i]) : vec3(0);
    }
    return triangle;
}

// The whole workgroup must call it together, and takes a leaf for each thread. `texels` are in the target's page.
void draw_leaves(Draw draw, uint first_leaf, View view, Instance instance, Cluster cluster, Target target,
                 Rect texels) {
    const uint thread = gl_LocalInvocationIndex;
    const AlphaTest test = alpha_test_of(instance, cluster);
    const vec2 corner = page_corner(texels.low) - view.window;
    texels = shifted(texels, -page_corner(texels.low));

    if (thread == 0) leaves_and_spans = 0;
    for (uint cell = thread; params.phase == kSecondPhase && cell < kCellsPerPage; cell += gl_WorkGroupSize.x)
        least_depths[cell] = least_depth_in(target.number, place_in_rows(cell, kPageCells));
    barrier();
    if (first_leaf + thread < leaf_count(cluster)) {
        const Triangle triangle =
            load_leaf(view, instance, cluster, first_leaf + thread, cluster_error(view, instance, draw.node));
        // Inside add_leaf(), this would slow the whole pass by a tenth.
        const vec2 first = triangle.corners[0].xy;
        const float winding = determinant(mat2(triangle.corners[1].xy - first, triangle.corners[2].xy - first));
        if (winding * idle_winding(view, instance) <= 0)
            add_leaf(view, triangle, kind_of(cluster) == kCardCluster, test, target, corner, texels);
    }
    barrier();
    const uint counts = leaves_and_spans;
    const bool is_speck = has_speck_leaves(view, instance);
    for (uint span = thread; span < (counts & low_bits(kSpanCountBits)); span += gl_WorkGroupSize.x) {
        const Leaf leaf = leaves[leaf_of_span(span, counts >> kSpanCountBits)];
        draw_span(leaf, leaf.first_row + int(span), test, is_speck, target, texels);
    }
}

#endif
