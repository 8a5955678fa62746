// Draws a triangle's texels in one page, with an atomic for each. Several threads may share it: they step through it in
// blocks, a texel each, which keeps their atomics adjacent.
#ifndef GNOMON_RASTER_FILL_GLSL
#define GNOMON_RASTER_FILL_GLSL

#include "raster/setup.glsl"
#include "raster/store.glsl"

const ivec2 kOneThread = ivec2(1);
const ivec2 kWideBlock = ivec2(8, 4);
const uint kWideThreads = kWideBlock.x * kWideBlock.y;

// One thread's texels: every `stride`th from `first` to `last`. They count from the set-up's base.
struct TexelGrid {
    ivec2 first;
    ivec2 last;
    ivec2 stride;
    ivec2 base_in_page;
};

bool is_solid_at(TriangleSetup setup, AlphaTest test, ivec2 offset) {
    const vec2 uv = vec2(evaluate(setup.u, offset), evaluate(setup.v, offset));
    return is_solid(test, kProjection == kPerspective ? uv / evaluate(setup.depth, offset) : uv);
}

// One loop, not two: threads whose rectangles differ in shape then stay in step.
void fill_opaque(TriangleSetup setup, Target target, TexelGrid grid) {
    for (ivec2 offset = grid.first; offset.y <= grid.last.y;) {
        if (covers(setup, offset)) {
            count_texel(target, grid.base_in_page + offset);
            keep_nearest(target, grid.base_in_page + offset, depth_at(setup, offset));
        }
        offset.x += grid.stride.x;
        if (offset.x > grid.last.x) offset = ivec2(grid.first.x, offset.y + grid.stride.y);
    }
}

// Steps the edge functions through a grid, row by row.
struct CoverageScan {
    ivec3 edges;
    int column;
    int columns;
    ivec3 to_next_column;
    ivec3 to_next_row;
};

CoverageScan start_scan(TriangleSetup setup, TexelGrid grid, int columns) {
    const ivec3 to_next_column = setup.step_x * grid.stride.x;
    const ivec3 to_next_row = setup.step_y * grid.stride.y - to_next_column * (columns - 1);
    return CoverageScan(moved(setup, grid.first).edges, 0, columns, to_next_column, to_next_row);
}

// A bit for each of the next `count` texels, up to 32, set if it is covered. The last of them has bit 0.
uint scan_coverage(inout CoverageScan scan, int count) {
    uint outside = 0;
    for (int i = 0; i < count; ++i) {
        const uint any_negative = uint(scan.edges.x | scan.edges.y | scan.edges.z) >> 31;
        outside = (outside << 1) | any_negative;
        const bool row_ends = ++scan.column == scan.columns;
        scan.edges += row_ends ? scan.to_next_row : scan.to_next_column;
        scan.column = row_ends ? 0 : scan.column;
    }
    const uint scanned = ~0u >> (32 - count);
    return ~outside & scanned;
}

// Without an integer division. `per_column` is one over `columns`.
ivec2 place_in_rows(int index, int columns, float per_column) {
    const int row = int((index + 0.5) * per_column);
    return ivec2(index - row * columns, row);
}

// An alpha test costs much more than coverage, so coverage comes first, 32 texels at a time, and no thread waits for
// the others' tests on a texel that it does not cover.
void fill_alpha_tested(TriangleSetup setup, AlphaTest test, Target target, TexelGrid grid) {
    const ivec2 size = (grid.last - grid.first) / grid.stride + 1;
    const float per_column = 1.0 / size.x;
    CoverageScan scan = start_scan(setup, grid, size.x);
    for (int done = 0; done < size.x * size.y; done += 32) {
        const int count = min(size.x * size.y - done, 32);
        for (uint covered = scan_coverage(scan, count); covered != 0; covered = without_lowest_bit(covered)) {
            const int index = done + count - 1 - findLSB(covered);
            const ivec2 offset = grid.first + place_in_rows(index, size.x, per_column) * grid.stride;
            count_texel(target, grid.base_in_page + offset);
            if (is_solid_at(setup, test, offset))
                keep_nearest(target, grid.base_in_page + offset, depth_at(setup, offset));
        }
    }
}

// Draws this thread's share of `texels`, which lie in one page. Consecutive threads make up a `block`.
void fill(TriangleSetup setup, ivec2 base, AlphaTest test, Target target, Rect texels, ivec2 block) {
    const ivec2 first = texels.low + place_in_block(gl_LocalInvocationIndex, block);
    const TexelGrid grid = TexelGrid(first - base, texels.high - base, block, base - page_corner(texels.low));
    if (any(greaterThan(grid.first, grid.last))) return;
    if (is_opaque(test)) {
        fill_opaque(setup, target, grid);
    } else {
        fill_alpha_tested(setup, test, target, grid);
    }
}

#endif
