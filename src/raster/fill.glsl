// Draws a triangle's texels in one page, with an atomic for each. Several threads may share it: they step through it in
// blocks, a texel each, which keeps their atomics adjacent.
#ifndef GNOMON_RASTER_FILL_GLSL
#define GNOMON_RASTER_FILL_GLSL

#include "raster/setup.glsl"
#include "raster/store.glsl"

const ivec2 kOneThread = ivec2(1);
const ivec2 kWideBlock = ivec2(8, 4);
const uint kWideThreads = kWideBlock.x * kWideBlock.y;

AlphaSampler sampler_of(TriangleSetup setup, AlphaTest test, uint style) {
    // Those of a perspective view are not the same all over it, and are taken to be fine.
    const mat2 uv_steps = kProjection == kPerspective ? mat2(0) : transpose(mat2(setup.u.xy, setup.v.xy));
    return sampler_of(test, uv_steps, kAnySoft ? style : style & ~low_bits(kDitherSeedBits));
}

vec3 uvt_at(TriangleSetup setup, vec2 offset) {
    const vec3 uvt = vec3(dot(setup.u.xy, offset) + setup.u.z, dot(setup.v.xy, offset) + setup.v.z,
                          dot(setup.transparency.xy, offset) + setup.transparency.z);
    return kProjection == kPerspective ? uvt / evaluate(setup.depth, offset) : uvt;
}

uint micromap_at(TriangleSetup setup, AlphaTest test, AlphaSampler alpha, vec2 offset) {
    return micromap_at(test, in_mask(test, alpha, uvt_at(setup, offset).xy));
}

// `texel` is the same one, in its page.
bool is_solid_at(TriangleSetup setup, AlphaTest test, AlphaSampler alpha, ivec2 offset, ivec2 texel) {
    const vec3 uvt = uvt_at(setup, offset);
    return is_solid(kAnyVertexAlpha ? with_transparency(test, uvt.z) : test, alpha, in_mask(test, alpha, uvt.xy),
                    texel);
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

ivec2 place_in_stamp(uint number) {
    return place_in_rows(number, kStamp.x);
}

// Of the `covered` texels of a stamp, those that the alpha test keeps. Its first is at `first` from the set-up's base.
uint solid_texels(TriangleSetup setup, AlphaTest test, AlphaSampler alpha, uint covered, ivec2 first, ivec2 block,
                  ivec2 base_in_page) {
    uint solid = 0;
    // A perspective view never guesses at an edge, so asking the micromap first would cost more than it saves.
    uint unsure = alpha.has_micromap && kProjection == kOrthographic ? 0 : covered;
    for (covered &= ~unsure; covered != 0;) {
        const uint number = take_highest_bit(covered);
        const uint state = micromap_at(setup, test, alpha, small_as_floats(first + place_in_stamp(number) * block));
        solid |= (state & kSolidCell) << number;
        if ((state & alpha.unsure_cells) != 0) unsure |= 1u << number;
    }
    for (solid &= ~unsure; unsure != 0;) {
        const uint number = take_highest_bit(unsure);
        const ivec2 offset = first + place_in_stamp(number) * block;
        if (is_solid_at(setup, test, alpha, offset, base_in_page + offset)) solid |= 1u << number;
    }
    return solid;
}

// Draws this thread's share of `texels`, which lie in one page. Consecutive threads make up a `block`.
void fill(TriangleSetup setup, ivec2 base, AlphaTest test, uint style, Target target, Rect texels, ivec2 block) {
    // These count from the set-up's base.
    const Rect own = Rect(texels.low + place_in_block(gl_LocalInvocationIndex, block) - base, texels.high - base);
    if (is_empty(own)) return;
    const ivec2 base_in_page = base - page_corner(texels.low);
    AlphaSampler alpha;
    if (!is_opaque(test)) alpha = sampler_of(setup, test, style);
    // One loop, not two: threads whose rectangles differ in shape then stay in step.
    for (ivec2 first = own.low; first.y <= own.high.y;) {
        const ivec2 size = min(ivec2(uvec2(own.high - first) / block) + 1, kStamp);
        uint covered = stamp_coverage(moved(setup, first).edges, setup.step_x * block.x, setup.step_y * block.y, size);
        for (uint left = kCountsTexels ? covered : 0; left != 0;)
            count_texel(target, base_in_page + first + place_in_stamp(take_highest_bit(left)) * block);
        if (!is_opaque(test)) covered = solid_texels(setup, test, alpha, covered, first, block, base_in_page);
        while (covered != 0) {
            const ivec2 offset = first + place_in_stamp(take_highest_bit(covered)) * block;
            keep_nearest(target, base_in_page + offset, styled(depth_at(setup, small_as_floats(offset)), style));
        }
        first.x += kStamp.x * block.x;
        if (first.x > own.high.x) first = ivec2(own.low.x, first.y + kStamp.y * block.y);
    }
}

#endif
