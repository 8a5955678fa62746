#ifndef GNOMON_RASTER_FILL_GLSL
#define GNOMON_RASTER_FILL_GLSL

#include "raster/store.glsl"
#include "raster/triangle.glsl"

// Threads that draw together step through a triangle in blocks of this shape, which keeps their atomics adjacent.
const ivec2 kTeamBlock = ivec2(8, 4);
const uint kTeamThreads = 32;

ivec2 place_in_block(uint thread) {
    return ivec2(thread % kTeamBlock.x, thread % kTeamThreads / kTeamBlock.x);
}

bool is_solid_at(Shape shape, AlphaTest test, ivec2 offset) {
    const vec2 uv = vec2(evaluate(shape.u, offset), evaluate(shape.v, offset));
    return is_solid(test, kKind == kLocalKind ? uv / evaluate(shape.depth, offset) : uv);
}

// Visits every `block`th of the texels, which lie in one page, from `place`. One loop, not two: threads whose
// rectangles differ in shape then stay in step.
void fill(Shape shape, ivec2 base, AlphaTest test, Destination destination, Rect texels, ivec2 place, ivec2 block) {
    const ivec2 start = texels.low + place - base;
    const ivec2 last = texels.high - base;
    const ivec2 base_in_page = base - (texels.low & -kPageTexels);
    for (ivec2 offset = start; start.x <= last.x && offset.y <= last.y;) {
        if (covers(shape, offset)) {
            count_texel(destination, base_in_page + offset);
            if (test.mask == 0 || is_solid_at(shape, test, offset)) {
                keep_nearest(destination, base_in_page + offset, min(evaluate(shape.depth, offset), shape.top));
            }
        }
        offset.x += block.x;
        if (offset.x > last.x) offset = ivec2(start.x, offset.y + block.y);
    }
}

#endif
