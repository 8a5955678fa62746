#version 460
// A workgroup for each tile of each dirty page.
#define GNOMON_FRAME_ACCESS
#include "raster/patches.glsl"
#include "raster/store.glsl"

layout(local_size_x = kCellTexels, local_size_y = kCellTexels) in;

GNOMON_STATIC_ASSERT(kMaxCascadeLayers <= kCellTexels * kCellTexels);

void clear_tile(Target target) {
    if (is_first_tile() && gl_LocalInvocationIndex < 2) {
        bins[bin_of(target.number, kFirstPhase + gl_LocalInvocationIndex)] = 0;
    }
    [[unroll]] for (uint i = 0; i < kTileCells * kTileCells; ++i) {
        const ivec2 cell = own_tile_corner() / kCellTexels + place_in_block(i, ivec2(kTileCells));
        const ivec2 texel = cell * kCellTexels + ivec2(gl_LocalInvocationID.xy);
        if (!has_cell(target.cells, cell_number(cell))) continue;
        store_depth(target, texel, kNoCaster);
        if (kCountsTexels && !is_base_map(target)) cell_texels[overdraw_index(target, texel)] = 0;
    }
}

void main() {
    if (!has_tile()) return;
    // When the hardware draws the layers, this runs only if draw_spilled is about to add to them.
    if (kStorage == kImageLayer && group_index() == 0 && gl_LocalInvocationIndex < params.view_groups) {
        const uint layer = image_layer_of(params.first_view + gl_LocalInvocationIndex);
        atomicOr(frame.computed_layers[layer / 32], 1 << (layer % 32));
    }
    uint layers = distinct_layers(own_page());
    if (layers == 0) return;
    do {
        clear_tile(target_at(own_page(), findLSB(layers)));
        layers = without_lowest_bit(layers);
    } while (layers != 0);
}
