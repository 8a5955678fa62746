// How many texels were drawn, in all and in each cell of each page. It exists only in frames that ask for it.
#ifndef GNOMON_RASTER_OVERDRAW_GLSL
#define GNOMON_RASTER_OVERDRAW_GLSL

#include "raster/tables.glsl"

layout(set = kWorkSet, binding = kOverdrawBinding, std430) buffer Overdraw {
    uvec2 texels_drawn; // 64 bits
    uint cell_texels[]; // the pool's pages, then the cascades'
};

uint overdraw_of_cascade(uint layer, ivec2 texel, int side) {
    const uvec2 page = texel / kPageTexels;
    const uint index = (layer * pages_across(side) + page.y) * pages_across(side) + page.x;
    return range_index((1 << kPoolIndexBits) + index + 1, texel / kCellTexels);
}

#endif
