#version 460
// A workgroup for each dirty page.
#include "raster/queues.glsl"
#include "raster/tables.glsl"

layout(local_size_x = kCellTexels, local_size_y = kCellTexels) in;

void clear_cells(uint page, uvec2 cells) {
    const ivec2 texel = pool_corner(page) + ivec2(gl_LocalInvocationID.xy);
    for (int cell = 0; cell < 64; ++cell) {
        if ((cells[cell / 32] >> cell % 32 & 1) != 0)
            imageStore(pool, texel + ivec2(cell % 8, cell / 8) * kCellTexels, uvec4(0));
    }
}

void main() {
    if (group_index() >= work.queues[kDirtyPageQueue].count) return;
    const uint slot = dirty_pages[group_index()];
    const uint static_page = target_page(page_table[slot], kStaticLayer);
    const uint dynamic_page = target_page(page_table[slot], kDynamicLayer);
    if (static_page != 0 && static_page != dynamic_page) clear_cells(static_page, uvec2(~0u));
    if (dynamic_page != 0) clear_cells(dynamic_page, receivers[slot]);
}
