// Draws a triangle's texels in one page, with an atomic for each. Several threads may share it: they step through it in
// blocks, a texel each, which keeps their atomics adjacent.
#ifndef GNOMON_RASTER_FILL_GLSL
#define GNOMON_RASTER_FILL_GLSL

#include "raster/setup.glsl"
#include "raster/store.glsl"

const ivec2 kOneThread = ivec2(1);
const ivec2 kWideBlock = ivec2(8, 4);
const uint kWideThreads = kWideBlock.x * kWideBlock.y;

Dither dither_of(TriangleSetup setup, AlphaTest test, uint seed) {
    return dither_of(test, transpose(mat2(setup.u.xy, setup.v.xy)), kAnySoft ? seed : kNoDitherSeed);
}

// `texel` is the same one, in its page.
bool is_solid_at(TriangleSetup setup, AlphaTest test, Dither dither, ivec2 offset, ivec2 texel) {
    vec3 uvt = vec3(evaluate(setup.u, offset), evaluate(setup.v, offset), evaluate(setup.transparency, offset));
    if (kProjection == kPerspective) uvt /= evaluate(setup.depth, offset);
    return is_solid(kAnyVertexAlpha ? with_transparency(test, uvt.z) : test, dither, uvt.xy, texel);
}

// Drawing a texel costs several times as much as testing it. So a thread first finds which of a stamp of its texels are
// covered, and no thread waits for the others' drawing on a texel that it does not cover.
const ivec2 kStamp = ivec2(4, 8);

// A bit for each of the first `size` texels of a stamp, row by row. Edges are at its first, and steps between its
// texels.
uint stamp_coverage(ivec3 edges, ivec3 step_x, ivec3 step_y, ivec2 size) {
    uint outside = 0;
    edges += step_y * (size.y - 1);
    [[dont_unroll]] for (int row = 0; row < size.y; ++row, edges -= step_y) {
        [[unroll]] for (int column = kStamp.x - 1; column >= 0; --column) {
            const ivec3 values = edges + step_x * column;
            const uint any_negative = uint(values.x | values.y | values.z) >> 31;
            outside = (outside << 1) | any_negative;
        }
    }
    const uint in_every_row = 0x11111111u >> (32 - kStamp.x * size.y);
    return ~outside & (low_bits(size.x) * in_every_row);
}

// Returns its place in the stamp.
ivec2 take_texel(inout uint covered) {
    const uint bit = findMSB(covered);
    covered ^= 1u << bit;
    return place_in_rows(bit, kStamp.x);
}

// Draws this thread's share of `texels`, which lie in one page. Consecutive threads make up a `block`.
void fill(TriangleSetup setup, ivec2 base, AlphaTest test, uint seed, Target target, Rect texels, ivec2 block) {
    // These count from the set-up's base.
    const Rect own = Rect(texels.low + place_in_block(gl_LocalInvocationIndex, block) - base, texels.high - base);
    if (is_empty(own)) return;
    const ivec2 base_in_page = base - page_corner(texels.low);
    Dither dither;
    if (!is_opaque(test)) dither = dither_of(setup, test, seed);
    // One loop, not two: threads whose rectangles differ in shape then stay in step.
    for (ivec2 first = own.low; first.y <= own.high.y;) {
        const ivec2 size = min(ivec2(uvec2(own.high - first) / block) + 1, kStamp);
        uint covered = stamp_coverage(moved(setup, first).edges, setup.step_x * block.x, setup.step_y * block.y, size);
        if (is_opaque(test)) {
            while (covered != 0) {
                const ivec2 offset = first + take_texel(covered) * block;
                count_texel(target, base_in_page + offset);
                keep_nearest(target, base_in_page + offset, depth_at(setup, offset));
            }
        } else {
            while (covered != 0) {
                const ivec2 offset = first + take_texel(covered) * block;
                count_texel(target, base_in_page + offset);
                if (is_solid_at(setup, test, dither, offset, base_in_page + offset))
                    keep_nearest(target, base_in_page + offset, depth_at(setup, offset));
            }
        }
        first.x += kStamp.x * block.x;
        if (first.x > own.high.x) first = ivec2(own.low.x, first.y + kStamp.y * block.y);
    }
}

#endif
