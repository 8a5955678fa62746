// Whether what is already drawn hides a cluster from the light, and whether it did in the last frame.
#ifndef GNOMON_RASTER_OCCLUSION_GLSL
#define GNOMON_RASTER_OCCLUSION_GLSL

#include "raster/lists.glsl"
#include "raster/project.glsl"

layout(set = kWorkSet, binding = kHistoryBinding, std430) buffer History {
    uint history[];
};

// A larger cluster is made of large triangles, which draw_tiles rejects by itself.
const int kMostTestedCells = 144;

// With so little to draw, a second phase would cost more than it could save.
bool culls_occluded() {
    const uint many_batches = 1024;
    return params.phase != kOnlyPhase && list_length(kBatchQueue, many_batches) == many_batches;
}

// A run of clusters shares a word.
uint history_word(Draw draw, uint which_half) {
    uint hash = (draw.instance * 0x9e3779b1u ^ draw.view * 0x85ebca6bu) + draw.node / 32 + kKind;
    hash = (hash ^ hash >> 15) * 0xc2b2ae35u;
    return which_half * kHistoryWords + (hash >> 32 - findMSB(kHistoryWords));
}

bool was_visible(Draw draw) {
    return (history[history_word(draw, 1 - params.history_half)] >> draw.node % 32 & 1) != 0;
}

void note_visible(Draw draw) {
    atomicOr(history[history_word(draw, params.history_half)], 1u << draw.node % 32);
}

bool is_hidden(Draw draw, View view, Instance instance, Rect texels) {
    const Rect cells = Rect(texels.low / kCellTexels, texels.high / kCellTexels);
    if (is_base_map(kKind, draw.view) || area_of(cells) > kMostTestedCells) return false;
    const Extent extent = extent_in(kKind, view, instance, load_box(instance, 0, draw.node));
    const float nearest = kKind == kLocalKind ? 1 / max(extent.low.z, 1e-30) : extent.high.z;

    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint target = destination_of(draw.view, page, layer_of(view, instance)).target;
        const Rect part = intersect(cells, Rect(page * 8, page * 8 + 7));
        float lowest = -kNoCaster;
        for (ivec2 cell = part.low; target != 0 && cell.y <= part.high.y && lowest > nearest;
             cell = next_in(part, cell)) {
            lowest = min(lowest, depth_ranges[range_index(target, cell)].x);
        }
        if (lowest <= nearest) return false;
    }
    return true;
}

#endif
