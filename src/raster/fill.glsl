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

// `offset` is from the shape's base, and `texel` from the target's corner.
void write_texel(Shape shape, AlphaTest test, ivec2 offset, uint target, ivec2 texel) {
    count_texel(target, texel);
    const float depth = evaluate(shape.depth, offset);
    if (test.mask != 0) {
        const vec2 uv = vec2(evaluate(shape.u, offset), evaluate(shape.v, offset));
        if (!is_solid(test, kKind == kLocalKind ? uv / depth : uv)) return;
    }
    keep_nearest(target, texel, clamp(depth, shape.depth_range.x, shape.depth_range.y));
}

#endif
