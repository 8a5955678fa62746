#ifndef GNOMON_RASTER_CULL_GLSL
#define GNOMON_RASTER_CULL_GLSL

#include "raster/tables.glsl"

// Whether any of the texels may need drawing in `layer`: four reads of the pyramid, at the level where they span at
// most two nodes each way. Dynamic pages last one frame, so there only the cells that receivers look up count.
bool needs_drawing(uint view, uint layer, Rect texels) {
    if (is_empty(texels)) return false;
    const Rect pages = pages_of(texels);
    const ivec2 span = pages.high - pages.low;
    const int mip = findMSB(max(max(span.x, span.y) - 1, 0)) + 1;
    bool needed = false;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const ivec2 node = mix(pages.low, pages.high, bvec2(corner & 1, corner & 2)) >> mip;
        const uint index = pyramid_index(node, mip);
        bool dirty = (summaries[view].pyramid[index / 16] >> index % 16 * 2 + layer & 1) != 0;
        if (dirty && layer == kDynamicLayer && mip == 0) {
            dirty = (receivers[slot_of(view, node)] & cells_under(texels, node)) != uvec2(0);
        }
        needed = needed || dirty;
    }
    return needed;
}

#endif
