#version 460
// Cuts a cluster's large triangles into patches. The pages under all of them are counted through, and dealt out to the
// threads of all its slices, so a ground of two triangles takes no longer than a wall of a hundred.
#include "geometry/records.h"
#include "raster/bins.glsl"

layout(local_size_x = kClusterTriangles) in;

#include "raster/cluster.glsl"

layout(set = kWorkSet, binding = kNodesBinding, std430) readonly buffer Nodes {
    uvec2 nodes[];
};

shared uint page_ends[kClusterTriangles]; // running totals
shared uint group_words;
shared uint group_first;

struct Piece {
    uint target; // 0: there is none
    Rect texels; // in the page
    Shape shape;
};

void count_pages(Placed placed, Rect dirty) {
    const uint thread = gl_LocalInvocationIndex;
    uint sum = 0;
    if (thread < placed.triangle_count) {
        const Triangle triangle = triangle_at(placed, thread);
        const Rect texels = intersect(texels_under(placed.view, triangle), dirty);
        if (!is_empty(texels) && is_large(triangle, texels)) sum = area_of(pages_of(texels));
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

Piece cut(Placed placed, Rect dirty, uint item) {
    uint index = 0;
    [[unroll]] for (uint reach = kClusterTriangles / 2; reach > 0; reach /= 2) index +=
        page_ends[index + reach - 1] <= item ? reach : 0;
    const Triangle triangle = triangle_at(placed, index);
    const Rect texels = intersect(texels_under(placed.view, triangle), dirty);
    const Rect pages = pages_of(texels);
    const uint rest = page_ends[index] - 1 - item;
    const ivec2 page = pages.low + ivec2(rest % size_of(pages).x, rest / size_of(pages).x);

    Piece piece;
    piece.target = 0;
    const Destination destination = destination_of(placed.view_index, page, placed.layer);
    const uvec2 cells = destination.cells & cells_under(texels, page);
    if (destination.target == 0 || cells == uvec2(0)) return piece;
    const ivec2 corner = page * kPageTexels;
    piece.texels = intersect(Rect(texels.low - corner, texels.high - corner), extent_of(cells));
    if (set_up(placed.view, triangle, corner + kShapeReach, piece.shape) &&
        may_cover(piece.shape, piece.texels.low - kShapeReach, piece.texels.high - kShapeReach)) {
        piece.target = destination.target;
    }
    return piece;
}

void write_patch(Placed placed, Piece piece, uint word) {
    const uint bin = bin_of(piece.target, params.phase == kSecondPhase);
    const uint next = atomicExchange(bins[bin + 1 + atomicAdd(bins[bin], 1) % kBinChains], word);
    const Shape shape = piece.shape;
    patches[word + kStepXWord] = uvec4(shape.step_x, next);
    patches[word + kStepYWord] =
        uvec4(shape.step_y, pack_rect(piece.texels) | (placed.test.mask != 0 ? kAlphaTested : 0));
    patches[word + kEdgesWord] = uvec4(shape.edges, 0);
    patches[word + kDepthWord] = floatBitsToUint(vec4(shape.depth, shape.top));
    if (placed.test.mask == 0) return;
    patches[word + kUWord] = uvec4(floatBitsToUint(shape.u), unpackUint2x32(placed.mesh).x);
    patches[word + kVWord] = uvec4(floatBitsToUint(shape.v), unpackUint2x32(placed.mesh).y);
}

void main() {
    if (group_index() >= list_length(kSplitQueue, params.node_capacity / 2)) return;
    const uint thread = gl_LocalInvocationIndex;
    const Draw draw = unpack_draw(nodes[params.node_capacity + 2 * group_index()]);
    const uvec2 slice = nodes[params.node_capacity + 2 * group_index() + 1];
    const Rect dirty = dirty_texels(kKind, draw.view);
    if (thread == 0) group_words = 0;
    const Placed placed = place_cluster(draw);
    count_pages(placed, dirty);

    const uint total = page_ends[kClusterTriangles - 1];
    const uint words = placed.test.mask != 0 ? kVWord + 1 : kUWord;
    for (uint first = slice.x * kClusterTriangles; first < total; first += slice.y * kClusterTriangles) {
        Piece piece;
        piece.target = 0;
        if (first + thread < total) piece = cut(placed, dirty, first + thread);
        const uint place = piece.target != 0 ? atomicAdd(group_words, words) : 0;
        barrier();
        if (thread == 0 && group_words != 0) {
            group_first = reserve(kPatchQueue, group_words, 0, params.patch_capacity);
            group_words = 0;
        }
        barrier();
        if (piece.target != 0 && group_first + place + words <= params.patch_capacity)
            write_patch(placed, piece, group_first + place);
    }
}
