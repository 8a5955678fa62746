// The least and the greatest depth in each cell of each pool page: a Hi-Z buffer of one level. Occlusion culling tests
// clusters against it, and the filters skip what it shows to be empty or covered.
#ifndef GNOMON_MAPS_DEPTH_RANGES_GLSL
#define GNOMON_MAPS_DEPTH_RANGES_GLSL

#include "maps/page_table.glsl"

layout(set = kLookUpSet, binding = kDepthRangesBinding, std430) GNOMON_MAPS_ACCESS buffer DepthRanges {
    vec2 depth_ranges[];
};

// In a range that is not known, the first exceeds the second.
const vec2 kUnknownRange = vec2(1, 0);

// Of no texel at all, as in a cell that nobody reads. It is not known, and hides everything from occlusion culling.
const vec2 kEmptyRange = vec2(-kNoCaster, kNoCaster);

bool is_known(vec2 range) {
    return range.x <= range.y;
}

vec2 range_round(vec2 a, vec2 b) {
    return vec2(min(a.x, b.x), max(a.y, b.y));
}

// Among the cells of all pool pages.
uint pool_cell_index(uint pool_page, ivec2 cell) {
    return (pool_page - 1) * kCellsPerPage + cell_number(cell);
}

// Of both layers together.
vec2 cell_range(uint entry, ivec2 cell) {
    if (entry == 0) return kUnknownRange;
    const vec2 range = depth_ranges[pool_cell_index(pool_page(entry, kStaticLayer), cell)] + static_depth_offset(entry);
    if (!has_own_dynamic_page(entry)) return range;
    const vec2 dynamic = depth_ranges[pool_cell_index(pool_page(entry, kDynamicLayer), cell)];
    return is_known(dynamic) ? max(range, dynamic) : dynamic;
}

// Of the cells under `texels`, which span at most two each way. `entries` are their corner_entries().
vec2 depth_range(uvec4 entries, Rect texels) {
    vec2 range = kEmptyRange;
    bool known = true;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const vec2 own = cell_range(entries[corner], corner_of(texels, corner) / kCellTexels);
        known = known && is_known(own);
        range = range_round(range, own);
    }
    return known ? range : kUnknownRange;
}

#endif
