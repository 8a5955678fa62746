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

// Both of these visit every `block`th texel from `start` to `last`, which count from the shape's base. One loop, not
// two: threads whose rectangles differ in shape then stay in step.
void fill_opaque(Shape shape, Destination destination, ivec2 base_in_page, ivec2 start, ivec2 last, ivec2 block) {
    for (ivec2 offset = start; offset.y <= last.y;) {
        if (covers(shape, offset)) {
            count_texel(destination, base_in_page + offset);
            keep_nearest(destination, base_in_page + offset, min(evaluate(shape.depth, offset), shape.top));
        }
        offset.x += block.x;
        if (offset.x > last.x) offset = ivec2(start.x, offset.y + block.y);
    }
}

// An alpha test costs much more than coverage, so coverage comes first, 32 texels at a time, and no thread waits for
// the others' tests on a texel that it does not cover.
void fill_tested(Shape shape, AlphaTest test, Destination destination, ivec2 base_in_page, ivec2 start, ivec2 last,
                 ivec2 block) {
    const ivec2 steps = (last - start) / block + 1;
    const float per_row = 1.0 / steps.x;
    const ivec3 along = shape.step_x * block.x;
    const ivec3 back = shape.step_y * block.y - along * (steps.x - 1);
    ivec3 edges = moved(shape, start).edges;
    int column = 0;
    for (int first = 0; first < steps.x * steps.y; first += 32) {
        const int count = min(steps.x * steps.y - first, 32);
        uint outside = 0;
        for (int i = 0; i < count; ++i) {
            outside = outside << 1 | uint(edges.x | edges.y | edges.z) >> 31;
            const bool row_ends = ++column == steps.x;
            edges += row_ends ? back : along;
            column = row_ends ? 0 : column;
        }
        for (uint bits = ~outside & ~0u >> 32 - count; bits != 0; bits &= bits - 1) {
            const int index = first + count - 1 - findLSB(bits);
            const int row = int((index + 0.5) * per_row);
            const ivec2 offset = start + ivec2(index - row * steps.x, row) * block;
            count_texel(destination, base_in_page + offset);
            if (is_solid_at(shape, test, offset))
                keep_nearest(destination, base_in_page + offset, min(evaluate(shape.depth, offset), shape.top));
        }
    }
}

// Draws every `block`th of the texels, which lie in one page, from `place`.
void fill(Shape shape, ivec2 base, AlphaTest test, Destination destination, Rect texels, ivec2 place, ivec2 block) {
    const ivec2 start = texels.low + place - base;
    const ivec2 last = texels.high - base;
    const ivec2 base_in_page = base - (texels.low & -kPageTexels);
    if (any(greaterThan(start, last))) return;
    if (test.mask == 0) {
        fill_opaque(shape, destination, base_in_page, start, last, block);
    } else {
        fill_tested(shape, test, destination, base_in_page, start, last, block);
    }
}

#endif
