// What depths each cell of a map holds: a Hi-Z buffer of one level. Occlusion culling tests clusters against it, and
// the filters skip what it shows to be empty or covered.
#ifndef GNOMON_MAPS_DEPTH_RANGES_GLSL
#define GNOMON_MAPS_DEPTH_RANGES_GLSL

#include "maps/page_table.glsl"

// Each is stored as one vector, with the lower range first.
layout(set = kLookUpSet, binding = kDepthRangesBinding, std430) GNOMON_MAPS_ACCESS buffer PoolRanges {
    vec4 pool_ranges[];
};
layout(set = kLookUpSet, binding = kLayerRangesBinding, std430) GNOMON_MAPS_ACCESS buffer LayerRanges {
    vec4 layer_ranges[];
};

// A range is a least and a greatest depth. This one is of no texel at all.
const vec2 kEmptyRange = vec2(-kNoCaster, kNoCaster);

bool is_empty(vec2 range) {
    return range.x > range.y;
}

vec2 range_round(vec2 a, vec2 b) {
    return vec2(min(a.x, b.x), max(a.y, b.y));
}

// The depths of a cell, parted into the highest and the rest. So at the edge of a roof it says how high
// the roof is, and that nothing lies between that and the ground. The two may overlap.
struct DepthRanges {
    vec2 lower;
    vec2 upper;
};

// As in a cell that nobody reads. It hides everything from occlusion culling.
const DepthRanges kUnknownRanges = DepthRanges(kEmptyRange, kEmptyRange);

vec2 whole_range(DepthRanges ranges) {
    return vec2(ranges.lower.x, ranges.upper.y);
}

vec4 pack_ranges(DepthRanges ranges) {
    return vec4(ranges.lower, ranges.upper);
}

DepthRanges unpack_ranges(vec4 stored) {
    return DepthRanges(stored.xy, stored.zw);
}

// These three are places in pool_ranges.
uint pool_cell_index(uint pool_page, ivec2 cell) {
    return (pool_page - 1) * kSummariesPerPage + cell_number(cell);
}

uint pool_lid_index(uint pool_page, ivec2 cell) {
    return pool_cell_index(pool_page, cell) + kCellsPerPage;
}

uint pool_tiles_index(uint pool_page) {
    return pool_page * kSummariesPerPage - 1;
}

// The one that is summarised for both layers together, since a dynamic page takes in the static page under it.
uint summarised_page(uint entry) {
    return pool_page(entry, has_own_dynamic_page(entry) ? kDynamicLayer : kStaticLayer);
}

DepthRanges cell_ranges(uint entry, ivec2 cell) {
    const float offset = has_own_dynamic_page(entry) ? 0 : static_depth_offset(entry);
    return unpack_ranges(pool_ranges[pool_cell_index(summarised_page(entry), cell)] + offset);
}

// A cell's lid is a plane that none of its casters is over. A lamp is so wide that a range cannot tell a sloping wall
// from something in the way, but a lid lies on the wall.
// Its dot product with the two tangents and 1 is its depth there.
vec3 cell_lid(uint entry, ivec2 cell) {
    return pool_ranges[pool_lid_index(summarised_page(entry), cell)].xyz;
}

// Of a lamp's page, in the order of place_in_quad().
vec4 greatest_tile_depths(uint entry) {
    return pool_ranges[pool_tiles_index(summarised_page(entry))];
}

// Image layers have no coarser level to give the ranges of a wide area, so they keep those of tiles as well. In both of
// these, `page_index` is as layer_page_index() gives it.
uint layer_cell_index(uint page_index, ivec2 cell) {
    return page_index * kRangesPerLayerPage + cell_number(cell);
}

uint layer_tile_index(uint page_index, ivec2 tile) {
    return page_index * kRangesPerLayerPage + kCellsPerPage + 2 * (tile.y & 1) + (tile.x & 1);
}

#endif
