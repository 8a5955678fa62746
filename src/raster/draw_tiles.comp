#version 460
// Draws the large triangles, and finds the range of depths in each cell. A workgroup holds a quarter of a dirty page in
// its registers, so it needs no atomics, and a patch that is already hidden costs next to nothing. Each team has two
// cells of that, and steps through them in blocks.
#define GNOMON_ACCESS
#include "raster/bins.glsl"
#include "raster/fill.glsl"

const ivec2 kRegion = ivec2(2, 1) * kCellTexels;
const uint kRegions = kTileTexels * kTileTexels / (kRegion.x * kRegion.y);
const int kOwnTexels = 16;
const uint kLoaders = kRegions * kTeamThreads / kBinChains; // threads that fetch a patch together

layout(local_size_x = kRegions * kTeamThreads) in;

shared uvec4 fetched[kBinChains][kVWord + 1];
shared uint touching[kRegions][kBinChains / 32]; // for each region, a bit for each fetched patch
shared uint least[2 * kRegions];
shared uint greatest[2 * kRegions];

float depths[kOwnTexels];

// In the page.
ivec2 region_corner(uint region) {
    const uint tile = group_index() % kPageTiles;
    return ivec2(tile % 2, tile / 2) * kTileTexels + ivec2(region % 2, region / 2) * kRegion;
}

ivec2 block_offset(int i) {
    return ivec2(i % 4, i / 4) * kTeamBlock;
}

Shape fetched_shape(uint chain) {
    Shape shape;
    shape.step_x = ivec3(fetched[chain][kStepXWord].xyz);
    shape.step_y = ivec3(fetched[chain][kStepYWord].xyz);
    shape.edges = ivec3(fetched[chain][kEdgesWord].xyz);
    shape.depth = uintBitsToFloat(fetched[chain][kDepthWord].xyz);
    shape.top = uintBitsToFloat(fetched[chain][kDepthWord].w);
    return shape;
}

// Returns the next of the chain.
uint fetch(uint first_word, uint chain, uint loader) {
    const uvec4 words[4] = {patches[first_word], patches[first_word + 1], patches[first_word + 2],
                            patches[first_word + 3]};
    fetched[chain][loader] = patches[first_word + loader];
    if ((words[kStepYWord].w & kAlphaTested) != 0 && loader < 2)
        fetched[chain][kUWord + loader] = patches[first_word + kUWord + loader];

    Shape shape;
    shape.step_x = ivec3(words[kStepXWord].xyz);
    shape.step_y = ivec3(words[kStepYWord].xyz);
    shape.edges = ivec3(words[kEdgesWord].xyz);
    [[unroll]] for (uint region = loader; region < kRegions; region += kLoaders) {
        const Rect part = intersect(unpack_rect(words[kStepYWord].w),
                                    Rect(region_corner(region), region_corner(region) + kRegion - 1));
        if (!is_empty(part) && may_cover(shape, part.low - kShapeReach, part.high - kShapeReach))
            atomicOr(touching[region][chain / 32], 1u << chain % 32);
    }
    return words[kStepXWord].w;
}

// `first` is this thread's first texel in the page. Returns false if all of them hide the patch.
bool draw_patch(Destination destination, uint chain, ivec2 first, float lowest) {
    Shape shape = fetched_shape(chain);
    const ivec2 offset = first - kShapeReach;
    const vec2 gain = max(shape.depth.xy * block_offset(kOwnTexels - 1), 0);
    if (min(evaluate(shape.depth, offset) + gain.x + gain.y, shape.top) < lowest) return false;

    shape = moved(shape, offset);
    if ((fetched[chain][kStepYWord].w & kAlphaTested) == 0) {
        [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
            if (!covers(shape, block_offset(i))) continue;
            count_texel(destination, first + block_offset(i));
            depths[i] = max(depths[i], min(evaluate(shape.depth, block_offset(i)), shape.top));
        }
        return true;
    }
    const AlphaTest test = alpha_test_of(packUint2x32(uvec2(fetched[chain][kUWord].w, fetched[chain][kVWord].w)));
    shape.u = moved(uintBitsToFloat(fetched[chain][kUWord].xyz), offset);
    shape.v = moved(uintBitsToFloat(fetched[chain][kVWord].xyz), offset);
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        if (!covers(shape, block_offset(i))) continue;
        count_texel(destination, first + block_offset(i));
        const float depth = min(evaluate(shape.depth, block_offset(i)), shape.top);
        if (depth > depths[i] && is_solid_at(shape, test, block_offset(i))) depths[i] = depth;
    }
    return true;
}

float lowest_depth() {
    float lowest = depths[0];
    [[unroll]] for (int i = 1; i < kOwnTexels; ++i) lowest = min(lowest, depths[i]);
    return lowest;
}

void draw_bin(Destination destination, uint bin, ivec2 first, bool wanted) {
    const uint thread = gl_LocalInvocationIndex;
    const uint region = thread / kTeamThreads;
    const uint chain = thread / kLoaders;
    const uint count = bins[bin];
    uint next = bins[bin + 1 + chain];
    float lowest = lowest_depth();
    for (uint done = 0; done < count; done += kBinChains) {
        if (thread % kTeamThreads < kBinChains / 32) touching[region][thread % kTeamThreads] = 0;
        barrier();
        if (done + chain < count) next = fetch(next, chain, thread % kLoaders);
        barrier();
        for (uint word = 0; wanted && word < kBinChains / 32; ++word) {
            for (uint bits = touching[region][word]; bits != 0; bits &= bits - 1) {
                if (draw_patch(destination, word * 32 + findLSB(bits), first, lowest)) lowest = lowest_depth();
            }
        }
        barrier();
    }
}

// A cell that nobody reads gets an empty range, which hides everything.
void store_ranges(Destination destination, uint first_cell, bvec2 wanted) {
    const uint thread = gl_LocalInvocationIndex;
    const uint own = thread / kTeamThreads * 2;
    if (thread % kTeamThreads < 2) {
        least[own + thread % 2] = to_ordered(-kNoCaster);
        greatest[own + thread % 2] = to_ordered(kNoCaster);
    }
    barrier();
    [[unroll]] for (int side = 0; side < 2; ++side) {
        vec2 range = vec2(-kNoCaster, kNoCaster);
        [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
            if (i % 4 / 2 == side) range = vec2(min(range.x, depths[i]), max(range.y, depths[i]));
        }
        if (!wanted[side]) continue;
        atomicMin(least[own + side], to_ordered(range.x));
        atomicMax(greatest[own + side], to_ordered(range.y));
    }
    barrier();
    if (thread % kTeamThreads < 2) {
        depth_ranges[range_index(destination.target, ivec2(0)) + first_cell + thread % 2] =
            vec2(from_ordered(least[own + thread % 2]), from_ordered(greatest[own + thread % 2]));
    }
}

void draw_tile(Destination destination) {
    const uint bin = bin_of(destination.target, params.phase == kSecondPhase);
    const bool has_ranges = kKind != kCascadeKind && !is_base(destination);
    const bool has_patches = bins[bin] != 0 && (!is_base(destination) || group_index() % kPageTiles == 0);
    if (!has_ranges && !has_patches) return;

    const ivec2 corner = region_corner(gl_LocalInvocationIndex / kTeamThreads);
    const ivec2 first = corner + place_in_block(gl_LocalInvocationIndex);
    const uint cell = range_index(1, corner / kCellTexels);
    const bvec2 wanted = bvec2(has_cell(destination.cells, cell), has_cell(destination.cells, cell + 1));
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        depths[i] = wanted[i % 4 / 2] ? load_depth(destination, first + block_offset(i)) : -kNoCaster;
    }
    if (has_patches) {
        draw_bin(destination, bin, first, any(wanted));
        [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
            if (wanted[i % 4 / 2]) store_depth(destination, first + block_offset(i), depths[i]);
        }
    }
    if (has_ranges) store_ranges(destination, cell, wanted);
}

void main() {
    if (group_index() / kPageTiles >= dirty_page_count()) return;
    const uint news = list_length(kClusterQueue, 1) + list_length(kHardwareQueue, 1) +
                      work.queues[own_queue(kOverflowQueue)].groups_y;
    if (params.phase == kSecondPhase && news == 0) return;
    [[dont_unroll]] for (uint layer = kStaticLayer; layer <= kDynamicLayer; ++layer) {
        const Destination destination = own_destination(dirty_page(group_index() / kPageTiles), layer);
        if (destination.target != 0) draw_tile(destination);
    }
}
