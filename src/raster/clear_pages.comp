#version 460
// A workgroup for each quarter of each dirty page.
#define GNOMON_FRAME_ACCESS
#include "raster/bins.glsl"
#include "raster/store.glsl"

layout(local_size_x = kCellTexels, local_size_y = kCellTexels) in;

void clear_tile(Destination destination, uint tile) {
    if (tile == 0 && gl_LocalInvocationIndex < 2) bins[bin_of(destination.target, gl_LocalInvocationIndex == 1)] = 0;
    [[unroll]] for (uint i = 0; i < 16; ++i) {
        const uvec2 cell = uvec2(tile % 2, tile / 2) * 4 + uvec2(i % 4, i / 4);
        const ivec2 texel = ivec2(cell * kCellTexels + gl_LocalInvocationID.xy);
        if (!has_cell(destination.cells, cell.y * 8 + cell.x)) continue;
        store_depth(destination, texel, kNoCaster);
        if (kCountsTexels && !is_base(destination)) cell_texels[overdraw_index(destination, texel)] = 0;
    }
}

void main() {
    if (group_index() / kPageTiles >= dirty_page_count()) return;
    // When the hardware draws the cascades, this runs only if draw_overflow is about to add to them.
    if (kKind == kCascadeKind && group_index() + gl_LocalInvocationIndex == 0) frame.cascade_sources |= kDrawnByCompute;
    for (uint layer = kStaticLayer; layer <= kDynamicLayer; ++layer) {
        const Destination destination = own_destination(dirty_page(group_index() / kPageTiles), layer);
        if (destination.target != 0) clear_tile(destination, group_index() % kPageTiles);
    }
}
