#version 460
// Draws the patches. A workgroup holds a tile of a dirty page in its registers, so it needs no atomics, and a patch
// that is already hidden costs next to nothing. The tile is divided into regions of two cells, and the threads of each
// step through it in wide blocks.
#include "raster/fill.glsl"
#include "raster/patches.glsl"

const ivec2 kRegion = ivec2(2, 1) * kCellTexels;
const ivec2 kTileRegions = kTileTexels / kRegion;
const uint kRegions = kTileRegions.x * kTileRegions.y;
const ivec2 kRegionBlocks = kRegion / kWideBlock;
const int kOwnTexels = kRegionBlocks.x * kRegionBlocks.y;
const uint kLoaders = kRegions * kWideThreads / kBinChains; // threads that fetch a patch together

GNOMON_STATIC_ASSERT(kLoaders == kOpaquePatchWords);
GNOMON_STATIC_ASSERT(kOwnTexels <= kCellsPerWord); // they take two bits each of one word

layout(local_size_x = kRegions * kWideThreads) in;

shared uvec4 fetched[kBinChains][kOpaquePatchWords + kMostAlphaPatchWords];
shared uint touching[kRegions][kBinChains / 32]; // for each region, a bit for each fetched patch

float depths[kOwnTexels];

// Workgroups that share a tile each take some of its chains, and add what they draw with atomics.
uint sharers;
uint sharer;

// In the page.
Rect region_texels(uint region) {
    const ivec2 corner = own_tile_corner() + place_in_block(region, kTileRegions) * kRegion;
    return Rect(corner, corner + kRegion - 1);
}

// Of one of a thread's texels, from its first.
ivec2 own_offset(int i) {
    return place_in_block(i, kRegionBlocks) * kWideBlock;
}

// Which of the region's two cells that is in.
int own_cell(int i) {
    return own_offset(i).x / kCellTexels;
}

// Returns the next of the chain.
uint fetch(uint first_word, uint chain, uint loader) {
    const Patch found = unpack_patch(
        uvec4[](patches[first_word], patches[first_word + 1], patches[first_word + 2], patches[first_word + 3]));
    fetched[chain][loader] = patches[first_word + loader];
    if (found.alpha_tested && loader < kAlphaPatchWords)
        fetched[chain][kOpaquePatchWords + loader] = patches[first_word + kOpaquePatchWords + loader];

    [[unroll]] for (uint region = loader; region < kRegions; region += kLoaders) {
        const Rect part = intersect(found.texels, region_texels(region));
        if (!is_empty(part) && patch_may_cover(found.setup, part))
            atomicOr(touching[region][chain / 32], 1u << (chain % 32));
    }
    return found.next;
}

// In the next two, the set-up's base is this thread's first texel, and `first` is where that is in the page.
void draw_opaque(Target target, TriangleSetup setup, ivec2 first, uint style) {
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        if (!covers(setup, own_offset(i))) continue;
        count_texel(target, first + own_offset(i));
        const float depth = depth_at(setup, own_offset(i));
        if (keeps(target, depth)) depths[i] = max(depths[i], styled(depth, style));
    }
}

const int kAskedTogether = 4;

// Each alpha test waits for a read, so a thread first finds the texels that need one, and then asks the micromap for
// several together.
void draw_alpha_tested(Target target, TriangleSetup setup, ivec2 first, uint chain, uint style) {
    uint nearer = 0;
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        const bool covered = covers(setup, own_offset(i));
        if (covered) count_texel(target, first + own_offset(i));
        const float depth = depth_at(setup, own_offset(i));
        if (covered && depth > depths[i] && keeps(target, depth)) nearer |= 1u << (2 * i);
    }
    if (nearer == 0) return;
    const uvec4 words[] = {fetched[chain][4], fetched[chain][5], fetched[chain][6]};
    const AlphaTest test = alpha_test_of(unpack_alpha_words(words, setup));
    setup.u = moved(setup.u, first - kSetupReach);
    setup.v = moved(setup.v, first - kSetupReach);
    setup.transparency = moved(setup.transparency, first - kSetupReach);
    const AlphaSampler alpha = sampler_of(setup, test, style);
    uint solid = 0;
    // Code that wraps, in the unrolled loop, would cost every patch more registers than there are.
    if (alpha.has_micromap && !alpha.wraps) {
        AlphaSampler clamping = alpha;
        clamping.wraps = false;
        uint states = 0;
        [[unroll]] for (int few = 0; few < kOwnTexels; few += kAskedTogether) {
            if (bitfieldExtract(nearer, 2 * few, 2 * kAskedTogether) == 0) continue;
            [[unroll]] for (int i = few; i < few + kAskedTogether; ++i) {
                states = bitfieldInsert(states, micromap_at(setup, test, clamping, own_offset(i)), 2 * i, 2);
            }
        }
        const uint unsure = alpha.unsure_cells != 0 ? states >> 1 : 0;
        solid = nearer & states & ~unsure;
        nearer &= unsure;
    }
    for (; nearer != 0; nearer = without_lowest_bit(nearer)) {
        const ivec2 offset = own_offset(findLSB(nearer) / 2);
        if (is_solid_at(setup, test, alpha, offset, first + offset)) solid |= lowest_bit(nearer);
    }
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        if (has_bit(solid, 2 * i)) depths[i] = max(depths[i], styled(depth_at(setup, own_offset(i)), style));
    }
}

// Returns false if all of this thread's texels hide the patch.
bool draw_patch(Target target, uint chain, ivec2 first, float lowest) {
    const Patch drawn =
        unpack_patch(uvec4[](fetched[chain][0], fetched[chain][1], fetched[chain][2], fetched[chain][3]));
    const TriangleSetup setup = moved(drawn.setup, first - kSetupReach);
    const vec2 rise = max(setup.depth.xy * own_offset(kOwnTexels - 1), 0);
    if (min(setup.depth.z + rise.x + rise.y, setup.greatest_depth) < lowest) return false;
    if (drawn.alpha_tested) {
        draw_alpha_tested(target, setup, first, chain, drawn.style);
    } else {
        draw_opaque(target, setup, first, drawn.style);
    }
    return true;
}

float lowest_depth() {
    float lowest = depths[0];
    [[unroll]] for (int i = 1; i < kOwnTexels; ++i) lowest = min(lowest, depths[i]);
    return lowest;
}

void draw_fetched(Target target, uint region, ivec2 first, inout float lowest) {
    uint word = 0;
    do {
        for (uint bits = touching[region][word]; bits != 0; bits = without_lowest_bit(bits)) {
            if (draw_patch(target, word * 32 + findLSB(bits), first, lowest)) lowest = lowest_depth();
        }
    } while (++word < kBinChains / 32);
}

// Takes one patch of every chain at a time. The bin must not be empty.
void draw_bin(Target target, uint bin, ivec2 first, bool wanted) {
    const uint thread = gl_LocalInvocationIndex;
    const uint region = thread / kWideThreads;
    const uint chain = thread / kLoaders;
    const uint count = bins[bin];
    const bool fetches = (chain & (sharers - 1)) == sharer;
    uint next = bins[bin + 1 + chain];
    float lowest = lowest_depth();
    uint done = 0;
    do {
        if (thread % kWideThreads < kBinChains / 32) touching[region][thread % kWideThreads] = 0;
        barrier();
        if (fetches && done + chain < count) next = fetch(next, chain, thread % kLoaders);
        barrier();
        if (wanted) draw_fetched(target, region, first, lowest);
        barrier();
        done += kBinChains;
    } while (done < count);
}

void draw_tile(Target target) {
    const uint bin = bin_of(target.number, params.phase);
    if (bins[bin] <= sharer || (is_base_map(target) && !is_first_tile())) return;

    const ivec2 corner = region_texels(gl_LocalInvocationIndex / kWideThreads).low;
    const ivec2 first = corner + place_in_block(gl_LocalInvocationIndex, kWideBlock);
    const uint cell = cell_number(corner / kCellTexels);
    const bvec2 wanted = bvec2(has_cell(target.cells, cell), has_cell(target.cells, cell + 1));
    // A cell that nobody reads hides every patch.
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        depths[i] = wanted[own_cell(i)] ? load_depth(target, first + own_offset(i)) : -kNoCaster;
    }
    draw_bin(target, bin, first, any(wanted));
    if (sharers == 1) {
        [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
            if (wanted[own_cell(i)]) store_depth(target, first + own_offset(i), depths[i]);
        }
        return;
    }
    [[unroll]] for (int i = 0; i < kOwnTexels; ++i) {
        if (wanted[own_cell(i)]) keep_nearest(target, first + own_offset(i), depths[i]);
    }
}

void main() {
    const uint tiles = dirty_page_count() * kPageTiles;
    sharers = kStorage == kImageLayer ? 1 : sharers_among(tiles, busy_tile_groups());
    if (group_index() >= tiles * sharers || phase_is_idle()) return;
    sharer = sharers == 1 ? 0 : group_index() / tiles;
    const uint address = dirty_page((group_index() - sharer * tiles) / kPageTiles);
    uint layers = distinct_layers(address);
    if (layers == 0) return;
    do {
        draw_tile(target_at(address, findLSB(layers)));
        layers = without_lowest_bit(layers);
    } while (layers != 0);
}
