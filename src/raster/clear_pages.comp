#version 460
// A workgroup for each dirty page.
#define GNOMON_ACCESS
#include "raster/lists.glsl"
#include "raster/store.glsl"

layout(local_size_x = kCellTexels, local_size_y = kCellTexels) in;

void clear_cells(Destination destination) {
    for (uint cell = 0; cell < 64; ++cell) {
        if (has_cell(destination.cells, cell))
            erase(destination.target, ivec2(uvec2(cell % 8, cell / 8) * kCellTexels + gl_LocalInvocationID.xy));
    }
}

void main() {
    if (group_index() >= dirty_page_count()) return;
    // When the hardware draws the cascades, this runs only if draw_overflow is about to add to them.
    if (kKind == kCascadeKind && group_index() + gl_LocalInvocationIndex == 0) frame.cascade_sources |= kDrawnByCompute;
    const uint address = dirty_page(group_index());
    const Destination still = destination_of(view_of(address), page_of(address), kStaticLayer);
    const Destination moving = destination_of(view_of(address), page_of(address), kDynamicLayer);
    if (still.target != 0 && still.target != moving.target) clear_cells(still);
    if (moving.target != 0) clear_cells(moving);
}
