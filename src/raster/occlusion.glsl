// Two-phase Hi-Z occlusion culling: whether what is already drawn hides a cluster from the light, and whether it did in
// the last frame. Light gets through foliage somewhere in nearly every cluster, so there the first phase takes only the
// clusters that face the light, and the second draws the rest wherever a cell is not yet covered.
#ifndef GNOMON_RASTER_OCCLUSION_GLSL
#define GNOMON_RASTER_OCCLUSION_GLSL

#include "maps/depth_ranges.glsl"
#include "raster/lists.glsl"
#include "raster/targets.glsl"
#include "scene/poses.glsl"

layout(set = kWorkSet, binding = kHistoryBinding, std430) buffer History {
    uint history[];
};

// A larger cluster is made of large triangles, which draw_tiles rejects by itself.
const int kMostTestedCells = 144;

bool culls_occluded() {
    return params.phase != kOnlyPhase && has_at_least(kBatchQueue, kLeastOccludedBatches);
}

// A run of 32 clusters shares a word.
uint history_word(Draw draw, uint which_half) {
    uint hash = ((draw.instance * kHashFactors.x) ^ (draw.view * kHashFactors.y)) + draw.node / 32 + kStorage;
    hash = (hash ^ (hash >> 15)) * kHashFactors.z;
    return first_history_word(which_half) + hash_below(hash, kHistoryWords);
}

bool was_visible(Draw draw) {
    return has_bit(history[history_word(draw, 1 - params.history_half)], draw.node % 32);
}

void note_visible(Draw draw) {
    atomicOr(history[history_word(draw, params.history_half)], 1u << (draw.node % 32));
}

float least_depth_in(uint target, ivec2 cell) {
    if (kStorage == kImageLayer) return unpack_ranges(layer_ranges[layer_cell_index(target - 1, cell)]).lower.x;
    return unpack_ranges(pool_ranges[pool_cell_index(target, cell)]).lower.x;
}

float nearest_depth_of(Draw draw, View view, Instance instance) {
    const ViewBox box = project(kProjection, view, instance, load_cluster_box(instance, draw.node));
    return kProjection == kPerspective ? 1 / max(box.low.z, 1e-30) : box.high.z;
}

// By a few cells. One that nobody reads says nothing.
bool is_mostly_occluded(Draw draw, View view, Instance instance, Rect texels) {
    const int kAcross = 3;
    const float nearest = nearest_depth_of(draw, view, instance);
    int balance = 0;
    [[unroll]] for (int i = 0; i < kAcross * kAcross; ++i) {
        const ivec2 texel = texels.low + size_of(texels) * (place_in_rows(i, kAcross) + 1) / (kAcross + 1);
        const uint target = target_of(draw.view, 0, page_of_texel(texel), cache_layer_of(view, instance)).number;
        const float least = target != kNoTarget ? least_depth_in(target, texel / kCellTexels) : -kNoCaster;
        if (least < -kNoCaster) balance += least > nearest ? 2 : -1;
    }
    return balance > 0;
}

bool is_occluded(Draw draw, View view, Instance instance, Rect texels) {
    const Rect cells = Rect(texels.low / kCellTexels, texels.high / kCellTexels);
    if (is_base_map(kStorage, draw.view) || area_of(cells) > kMostTestedCells) return false;
    const float nearest = nearest_depth_of(draw, view, instance);

    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint target = target_of(draw.view, view.flags, page, cache_layer_of(view, instance)).number;
        const Rect part = intersect(cells, shifted(square_rect(kPageCells), page * kPageCells));
        float lowest = -kNoCaster;
        for (ivec2 cell = part.low; target != kNoTarget && cell.y <= part.high.y && lowest > nearest;
             cell = next_in(part, cell)) {
            lowest = min(lowest, least_depth_in(target, cell));
        }
        if (lowest <= nearest) return false;
    }
    return true;
}

#endif
