#version 460
// Finds the depth ranges of each cell of the pages that were drawn. A workgroup takes a tile, and a thread a block.
#define GNOMON_MAPS_ACCESS
#include "maps/read_depths.glsl"
#include "raster/occlusion.glsl"

const uint kCells = kTileCells * kTileCells;
const ivec2 kBlockTexels = ivec2(8, 4);
const ivec2 kBlockQuads = kBlockTexels / 2;
const uint kOwnQuads = kBlockQuads.x * kBlockQuads.y;
const ivec2 kCellBlocks = kCellTexels / kBlockTexels;
const uint kCellThreads = kCellBlocks.x * kCellBlocks.y;

layout(local_size_x = kCells * kCellThreads) in;

shared vec2 thread_ranges[kCells * kCellThreads];

vec4 quads[kOwnQuads];

// `corner` counts from the page's.
void load_block(uint address, uint layer, ivec2 corner) {
    const uint view = view_of_address(address);
    const ivec2 page = page_of_address(address);
    uint entry = kStorage == kImageLayer ? 0 : page_table[slot_of(kStorage, view, page)];
    if (layer == kStaticLayer) entry = entry_to_draw(pool_page(entry, kStaticLayer));
    [[unroll]] for (uint i = 0; i < kOwnQuads; ++i) {
        const ivec2 texel = corner + 2 * place_in_block(i, kBlockQuads);
        quads[i] = kStorage == kImageLayer ? layer_quad(view, page * kPageTexels + texel) : page_quad(entry, texel);
    }
}

vec2 block_range() {
    vec4 least = quads[0];
    vec4 greatest = quads[0];
    [[unroll]] for (uint i = 1; i < kOwnQuads; ++i) {
        least = min(least, quads[i]);
        greatest = max(greatest, quads[i]);
    }
    return vec2(smallest(least), largest(greatest));
}

// Where a cell's depths are parted. In a sliced page that must not depend on the casters under its floor.
float parting_depth(uint view, vec2 range) {
    if (kStorage == kDensePages) return range.y - 0.125 * views[view].slice_step;
    return 0.5 * (kProjection == kPerspective ? max(range.x, 0) : range.x) + 0.5 * range.y;
}

// The least depth above the parting, and the greatest of the rest: an empty range, which grows like any.
vec2 block_gap(uint view, vec2 range) {
    const vec4 middle = vec4(parting_depth(view, range));
    vec4 above = range.yyyy;
    vec4 below = range.xxxx;
    [[unroll]] for (uint i = 0; i < kOwnQuads; ++i) {
        const bvec4 is_above = greaterThan(quads[i], middle);
        above = mix(above, min(above, quads[i]), is_above);
        below = mix(max(below, quads[i]), below, is_above);
    }
    return vec2(smallest(above), largest(below));
}

DepthRanges either_side_of(vec2 gap, vec2 range) {
    return DepthRanges(vec2(range.x, gap.y), vec2(gap.x, range.y));
}

// All threads call the next six together. Each starts and ends with shared memory free.
vec2 merge_in_cell(vec2 own) {
    thread_ranges[gl_LocalInvocationIndex] = own;
    barrier();
    const uint first = gl_LocalInvocationIndex / kCellThreads * kCellThreads;
    for (uint i = 0; i < kCellThreads; ++i) own = range_round(own, thread_ranges[first + i]);
    barrier();
    return own;
}

vec2 merge_cells(vec2 of_cell) {
    thread_ranges[gl_LocalInvocationIndex] = of_cell;
    barrier();
    for (uint cell = 0; cell < kCells; ++cell) of_cell = range_round(of_cell, thread_ranges[cell * kCellThreads]);
    barrier();
    return of_cell;
}

vec2 sum_in_cell(vec2 own) {
    thread_ranges[gl_LocalInvocationIndex] = own;
    barrier();
    const uint first = gl_LocalInvocationIndex / kCellThreads * kCellThreads;
    vec2 sum = vec2(0);
    for (uint i = 0; i < kCellThreads; ++i) sum += thread_ranges[first + i];
    barrier();
    return sum;
}

// Its slope is from the mean of one half of the cell to that of the other.
vec3 fit_lid(uint view, ivec2 cell) {
    const vec2 corner = place_in_block(gl_LocalInvocationIndex, kCellBlocks) * kBlockTexels - 0.5 * (kCellTexels - 1);
    vec4 sums = vec4(0);
    [[unroll]] for (uint i = 0; i < kOwnQuads; ++i) sums += max(quads[i], 0);
    const vec2 slope =
        sum_in_cell(sign(corner) * dot(sums, vec4(1))) * (4.0 / (kCellTexels * kCellTexels * kCellTexels));
    vec4 greatest = vec4(kNoCaster);
    [[unroll]] for (uint i = 0; i < kOwnQuads; ++i) {
        const float rise = dot(slope, corner + 2 * place_in_block(i, kBlockQuads));
        greatest = max(greatest, quads[i] - rise - vec4(0, slope, slope.x + slope.y));
    }
    const vec2 middle = (cell + 0.5) * kCellTexels - mip_texels(mip_of_view(view)) / 2;
    return vec3(slope * face_view(view).texels_per_unit, merge_in_cell(vec2(largest(greatest))).y - dot(slope, middle));
}

DepthRanges cell_ranges(uint view, vec2 of_cell) {
    if (!kAnySoft) return DepthRanges(of_cell, of_cell);
    return either_side_of(merge_in_cell(block_gap(view, of_cell)), of_cell);
}

DepthRanges tile_ranges(uint view, vec2 of_cell) {
    const vec2 range = merge_cells(of_cell);
    return either_side_of(merge_cells(merge_in_cell(block_gap(view, range))), range);
}

void summarise_tile(uint address, uint layer, Target target) {
    const uint thread = gl_LocalInvocationIndex;
    const ivec2 cell = own_tile_corner() / kCellTexels + place_in_block(thread / kCellThreads, ivec2(kTileCells));
    const bool wanted = has_cell(target.cells, cell_number(cell));
    if (wanted) load_block(address, layer, cell * kCellTexels + place_in_block(thread, kCellBlocks) * kBlockTexels);
    const vec2 range = merge_in_cell(block_range());
    const DepthRanges merged = cell_ranges(view_of_address(address), range);
    const vec4 stored = pack_ranges(wanted ? merged : kUnknownRanges);
    if (kStorage != kImageLayer) {
        if (thread % kCellThreads == 0) pool_ranges[pool_cell_index(target.number, cell)] = stored;
        if (kStorage != kHashedPages || !kAnySoft) return;
        const vec3 lid = fit_lid(view_of_address(address), page_of_address(address) * kPageCells + cell);
        if (thread % kCellThreads == 0) pool_ranges[pool_lid_index(target.number, cell)] = vec4(lid, 0);
        const float greatest = merge_cells(range).y;
        if (thread == 0) pool_ranges[pool_tiles_index(target.number)][group_index() % kPageTiles] = greatest;
        return;
    }
    if (thread % kCellThreads == 0) layer_ranges[layer_cell_index(target.number - 1, cell)] = stored;
    if (!kAnySoft) return;
    const DepthRanges of_tile = tile_ranges(view_of_address(address), range);
    if (thread == 0) layer_ranges[layer_tile_index(target.number - 1, cell / kTileCells)] = pack_ranges(of_tile);
}

void main() {
    if (!has_tile() || phase_is_idle()) return;
    // Image layers are summarised again if a filter is to read them.
    if (kStorage == kImageLayer && params.phase == kFirstPhase && !culls_occluded()) return;
    // Backward, since the pages that were drawn last are likeliest to be in the GPU's cache still.
    const uint address = dirty_page(dirty_page_count() - 1 - group_index() / kPageTiles);
    uint layers = distinct_layers(address);
    if (layers == 0) return;
    do {
        const uint layer = findLSB(layers);
        const Target target = target_at(address, layer);
        if (!is_base_map(target)) summarise_tile(address, layer, target);
        layers = without_lowest_bit(layers);
    } while (layers != 0);
}
