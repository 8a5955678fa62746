#version 460
// Finds the depth range of each cell of the pages that were drawn. A workgroup takes a tile, and a thread a block.
#define GNOMON_MAPS_ACCESS
#include "maps/read_depths.glsl"
#include "raster/lists.glsl"
#include "raster/targets.glsl"

const uint kCells = kTileCells * kTileCells;
const ivec2 kBlockTexels = ivec2(8, 4);
const ivec2 kBlockQuads = kBlockTexels / 2;
const ivec2 kCellBlocks = kCellTexels / kBlockTexels;
const uint kCellThreads = kCellBlocks.x * kCellBlocks.y;

layout(local_size_x = kCells * kCellThreads) in;

shared vec2 block_ranges[2][kCells * kCellThreads]; // for each layer

vec2 block_range(ivec2 corner) {
    vec4 least = vec4(kEmptyRange.x);
    vec4 greatest = vec4(kEmptyRange.y);
    [[unroll]] for (uint i = 0; i < kBlockQuads.x * kBlockQuads.y; ++i) {
        const vec4 depths = gather_depths(pool, corner + 2 * place_in_block(i, kBlockQuads), 0);
        least = min(least, depths);
        greatest = max(greatest, depths);
    }
    return vec2(-largest(-min(least.xy, least.zw)), largest(max(greatest.xy, greatest.zw)));
}

void summarise_tile(Target target, uint layer) {
    const uint thread = gl_LocalInvocationIndex;
    const ivec2 cell = own_tile_corner() / kCellTexels + place_in_block(thread / kCellThreads, ivec2(kTileCells));
    const ivec2 corner = target.corner.xy + cell * kCellTexels + place_in_block(thread, kCellBlocks) * kBlockTexels;
    vec2 range = kEmptyRange;
    if (has_cell(target.cells, cell_number(cell))) range = block_range(corner);
    block_ranges[layer][thread] = range;
    barrier();
    if (thread % kCellThreads != 0) return;
    [[unroll]] for (uint i = 1; i < kCellThreads; ++i) range = range_round(range, block_ranges[layer][thread + i]);
    depth_ranges[pool_cell_index(target.number, cell)] = range;
}

void main() {
    if (!has_tile() || phase_is_idle()) return;
    // Backward, since the pages that were drawn last are likeliest to be in the GPU's cache still.
    const uint address = dirty_page(dirty_page_count() - 1 - group_index() / kPageTiles);
    [[dont_unroll]] for (uint layer = kStaticLayer; layer <= kDynamicLayer; ++layer) {
        const Target target = distinct_target(address, layer);
        if (target.number != kNoTarget && !is_base_map(target)) summarise_tile(target, layer);
    }
}
