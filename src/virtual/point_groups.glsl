// Gathers the points of each tile of the light grid into a few groups, by a grid in space, so that a light can mark a
// group's bounding sphere in place of each of its points. The tile's threads do it together.
#ifndef GNOMON_VIRTUAL_POINT_GROUPS_GLSL
#define GNOMON_VIRTUAL_POINT_GROUPS_GLSL

#include "virtual/merge_marks.glsl"

#include "views/tile_pass.glsl"

const uint kPointGroups = kGridTileThreads; // of a tile, at a time
const float kGroupCellPixels = 20;          // a cell of the grid in space is from half this wide to this wide
const float kNearSeedPixels = 0.375 * kGroupCellPixels;

GNOMON_STATIC_ASSERT(kPointGroups == kMergeThreads / kGridTilesPerGroup && GNOMON_IS_POWER_OF_TWO(kPointGroups));

// The four numbers of the lower bound, negated, and then those of the upper; all through to_ordered().
shared uint group_bounds[kGridTilesPerGroup][8][kPointGroups];
shared uint group_places[kGridTilesPerGroup][kPointGroups]; // those in use
shared uint group_counts[kGridTilesPerGroup];

KeyTable group_keys(uint tile) {
    return KeyTable(kMergedPages + tile * kPointGroups, kPointGroups, kPointGroups);
}

// A barrier must follow.
void clear_groups(uint tile) {
    const uint place = gl_LocalInvocationID.x;
    shared_keys[group_keys(tile).first + place] = 0;
    [[unroll]] for (uint word = 0; word < 8; ++word) group_bounds[tile][word][place] = 0;
    if (place == 0) group_counts[tile] = 0;
}

// Never 0. Two cells that share one only make a wide group.
uint cell_key(PixelPoint point) {
    const uint exponent = exponent_of(kGroupCellPixels * point.pixel_size);
    const uvec4 terms = uvec4(ivec3(floor(point.position * inverse_power_of(exponent))), exponent) * kHashFactors;
    return (terms.x + terms.y + terms.z + terms.w) | 1;
}

// Returns false if there is no room.
bool add_to_group(uint tile, uint key, PointBounds bounds) {
    bool is_new;
    const uint place = claim_place(group_keys(tile), key, is_new);
    if (place == kNoPlace) return false;
    if (is_new) group_places[tile][atomicAdd(group_counts[tile], 1)] = place;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        atomicMax(group_bounds[tile][i][place], to_ordered(-to_vec4(bounds.low)[i]));
        atomicMax(group_bounds[tile][4 + i][place], to_ordered(to_vec4(bounds.high)[i]));
    }
    return true;
}

// Adds those of this thread's pixels that have their bit in `pixels`, and returns the bits of any that found no room.
// It takes one as a seed, with all that are near it, and repeats: most blocks go in whole, and most outlines in two.
uint group_own_pixels(uint tile, uint pixels) {
    PixelPoint points[kBlockPixels];
    uint left = 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        points[i] = block_point(i);
        left |= uint(!is_sky(points[i])) << i;
    }
    left &= pixels;
    uint refused = 0;
    while (left != 0) {
        // Picked by a loop, since an index that varies would move the array out of registers.
        PixelPoint seed;
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if (has_bit(left, i)) seed = points[i];
        }
        uint taken = 1u << findMSB(left);
        PointBounds bounds = PointBounds(seed, seed);
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if (!has_bit(left, i) || distance(points[i].position, seed.position) > kNearSeedPixels * seed.pixel_size)
                continue;
            taken |= 1u << i;
            add_point(bounds, points[i]);
        }
        left &= ~taken;
        if (!add_to_group(tile, cell_key(seed), bounds)) refused |= taken;
    }
    return refused;
}

// `group` is under the tile's count.
PointBounds bounds_of_group(uint tile, uint group) {
    const uint place = group_places[tile][group];
    vec4 low;
    vec4 high;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        low[i] = -from_ordered(group_bounds[tile][i][place]);
        high[i] = from_ordered(group_bounds[tile][4 + i][place]);
    }
    return bounds_between(low, high);
}

#endif
