// How many texels were drawn, in all and in each cell of each page. It exists only in frames that ask for it.
#ifndef GNOMON_RASTER_OVERDRAW_GLSL
#define GNOMON_RASTER_OVERDRAW_GLSL

#include "maps/depth_ranges.glsl"
#include "raster/records.h"

layout(set = kWorkSet, binding = kOverdrawBinding, std430) buffer Overdraw {
    uvec2 texels_drawn; // the total
    uint cell_texels[];
};

uint overdraw_in_pool(uint pool_page, ivec2 texel) {
    return pool_cell_index(pool_page, texel / kCellTexels);
}

// `page_index` is as layer_page_index() gives it.
uint overdraw_in_layers(uint page_index, ivec2 texel) {
    return first_overdraw_cell(page_index) + cell_number(texel / kCellTexels);
}

#endif
