// Brings the corners in and round a tile into shared memory, smooths them, and mixes them for its pixels. Lengths here
// are in pixels' widths. The shader declares kMostTileLights, and a thread for each pixel.
#ifndef GNOMON_LOOKUP_LAMP_CORNERS_GLSL
#define GNOMON_LOOKUP_LAMP_CORNERS_GLSL

#include "lookup/lamp_tiles.glsl"

// The corners of the tile's blocks, and a ring round them.
const int kUsedAcross = kTileBlocks + 1;
const int kLoadedAcross = kUsedAcross + 2;
const uint kLoadedCorners = kLoadedAcross * kLoadedAcross;
const uint kNeighbours = 9; // with the tile itself

shared uint tile_lights[kMostTileLights];
shared uint neighbours_ranks[kMostTileLights * kNeighbours];
shared vec4 corner_points[kLoadedCorners];                  // as to_vec4() gives them; all 0 if there is none
shared uint corner_words[kMostTileLights * kLoadedCorners]; // in the third byte, the smoothed share

uint loaded_number(ivec2 corner) {
    return (corner.y + 1) * kLoadedAcross + corner.x + 1;
}

// kPackedLights or more if that tile has no corners for it.
uint rank_in(ivec2 tile, uint light) {
    if (any(greaterThanEqual(uvec2(tile), uvec2(tile_count())))) return kPackedLights;
    return params.light != kAllLocalLights ? 0
                                           : rank_of_light(grid_tile_at(params.camera, first_pixel_of(tile)), light);
}

void load_point(ivec2 tile, uint number) {
    const ivec2 pixel = first_pixel_of(tile) + (place_in_rows(number, kLoadedAcross) - 1) * kMaskBlock;
    const ivec2 inside = clamp_to_viewport(params.depths, pixel);
    const float depth = depth_at(params.depths, inside);
    corner_points[number] =
        depth == kSkyDepth || pixel != inside ? vec4(0) : to_vec4(unproject(params.depths, pixel, depth));
}

uint load_corner(ivec2 tile, uint rank, uint number) {
    const uvec2 place = place_in_rows(number, kLoadedAcross) - 1 + kTileBlocks;
    const uvec2 neighbour = place / kTileBlocks;
    const uint its_rank = neighbours_ranks[rank * kNeighbours + 3 * neighbour.y + neighbour.x];
    if (its_rank >= kPackedLights) return kNotTraced;
    const uint corner = place.y % kTileBlocks * kTileBlocks + place.x % kTileBlocks;
    return bitfieldExtract(lamp_tile(tile + ivec2(neighbour) - 1, its_rank).at.corners[corner / 2],
                           16 * int(corner % 2), 16);
}

// Neighbours count in full where the penumbra's radius is this many times their distance, and less where it is nearer.
const float kFullySmoothedCorner = 2.8;

// A long lamp's penumbra is narrow at edges that run along it. Where shares differ by less, there is no such edge.
const float kEvenShares = 0.15 * 255;

float smoothed_share(uint rank, uint number) {
    const uint index = rank * kLoadedCorners + number;
    const vec2 own = bytes_as_floats(corner_words[index]).xy;
    const vec4 point = corner_points[number];
    vec2 sums = vec2(own.x, 1);
    // In opposite pairs, so that a gradient shifts nothing.
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const int apart = (i / 3 - 1) * kLoadedAcross + i % 3 - 1;
        const vec2 a = bytes_as_floats(corner_words[index + apart]).xy;
        const vec2 b = bytes_as_floats(corner_words[index - apart]).xy;
        const bool is_touched = ((corner_words[index + apart] | corner_words[index - apart]) & kTouchedBit) != 0;
        if (min(a.y, b.y) == kNotTraced || is_touched) continue;
        float weight = 1;
        if (a.x + b.x != 2 * own.x) {
            const float distance = max(distance(point.xyz, corner_points[number + apart].xyz),
                                       distance(point.xyz, corner_points[number - apart].xyz));
            const bool is_even = abs(a.x + b.x - 2 * own.x) < kEvenShares;
            const float width =
                width_of(min(own.y, min(a.y, b.y))) * (is_even ? 1 : lights[tile_lights[rank]].narrowness);
            weight = min(width * point.w / max(kFullySmoothedCorner * distance, 1e-30), 1);
        }
        sums += weight * weight * vec2(a.x + b.x, 2);
    }
    return sums.x / sums.y;
}

// All threads call it together. `count` is at most kMostTileLights.
void gather_corners(ivec2 tile, uint count) {
    const uint thread = gl_LocalInvocationIndex;
    if (thread >= kTilePixels - kLoadedCorners) load_point(tile, kTilePixels - 1 - thread);
    [[dont_unroll]] for (uint i = thread; i < count * kNeighbours; i += kTilePixels) {
        const uint light = light_in(tile, i / kNeighbours);
        if (i % kNeighbours == 0) tile_lights[i / kNeighbours] = light;
        neighbours_ranks[i] = rank_in(tile + place_in_rows(i % kNeighbours, 3) - 1, light);
    }
    barrier();
    [[dont_unroll]] for (uint i = thread; i < count * kLoadedCorners; i += kTilePixels) corner_words[i] =
        load_corner(tile, i / kLoadedCorners, i % kLoadedCorners);
    barrier();
    const uint used = kUsedAcross * kUsedAcross;
    [[dont_unroll]] for (uint i = thread; i < count * used; i += kTilePixels) {
        const uint number = loaded_number(place_in_rows(i % used, kUsedAcross));
        const uint index = i / used * kLoadedCorners + number;
        if (corner_words[index] != kNotTraced)
            atomicOr(corner_words[index], pack_bytes(uvec4(0, 0, smoothed_share(i / used, number) + 0.5, 0)));
    }
    barrier();
}

// How a pixel mixes its block's corners, for all lamps alike.
struct Blend {
    uint weights; // through packUnorm4x8()
    float width;  // the narrowest penumbra that this is good for,
    float reach;  // and that it is if some corners are left out
};

// A corner that is further off the pixel's plane is on something else, and counts only if all are.
const float kMostCornerRelief = 8;

// Corners that are further off may not meet a caster that the pixel's own mip leaves out. That does not show on leaves.
const float kWidestBlend = 32;

// Mixing makes up for the corners' distances only as far as the pixel lies between them. What is left shifts the
// shadow.
const float kShiftWeight = 5;

uint corner_of_block(ivec2 place, int corner) {
    return loaded_number(place / kMaskBlock + place_in_quad(corner));
}

// `place` is the pixel's, in its tile.
Blend blend_for(ivec2 place, Surface surface) {
    const vec2 along = vec2(place % kMaskBlock) / kMaskBlock;
    vec4 weights;
    vec4 squares;
    mat4x3 steps;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const vec4 point = corner_points[corner_of_block(place, i)];
        steps[i] = (point.xyz - surface.offset) / surface.pixel_size;
        squares[i] = dot(steps[i], steps[i]);
        const vec2 nearness = mix(1 - along, along, bvec2(place_in_quad(i))) + 0.02;
        const bool is_near = abs(dot(steps[i], surface.normal)) < kMostCornerRelief;
        weights[i] = point.w == 0 ? 0 : is_near ? nearness.x * nearness.y : 1e-3 / (squares[i] * squares[i]);
    }
    const uint packed_weights = packUnorm4x8(weights / max(largest(weights), 1e-30));
    weights = unpackUnorm4x8(packed_weights);
    const float total = max(dot(weights, vec4(1)), 1e-30);
    const float spread = sqrt(dot(weights, squares) / total);
    if (spread > kWidestBlend && surface.is_flat) return Blend(0, 0, 0);
    return Blend(packed_weights, max(kShiftWeight * length(steps * weights) / total, 1.2 * spread),
                 kShiftWeight * sqrt(largest(squares * sign(weights))));
}

struct Between {
    float share;
    float width;     // of the narrowest penumbra at any corner
    bool is_wide;    // enough for this to hold at the pixel
    bool is_dark;    // at every corner
    bool is_touched; // some corner has a caster in contact
};

Between between_corners(ivec2 place, Blend blend, uint rank) {
    vec4 shares;
    vec4 widths;
    uint any_word = 0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const uint word = corner_words[rank * kLoadedCorners + corner_of_block(place, i)];
        const vec4 bytes = bytes_as_floats(word);
        any_word |= word;
        shares[i] = bytes.z;
        widths[i] = bytes.y;
    }
    const vec4 all_weights = bytes_as_floats(blend.weights);
    const vec4 weights = all_weights * min(widths, 1);
    const float total = dot(weights, vec4(1));
    const bvec4 counts = notEqual(weights, vec4(0));
    const float share = dot(weights, shares) / max(total, 1);
    const float width = width_of(smallest(mix(vec4(255), widths, counts)));
    const bool is_even = largest(mix(vec4(0), abs(shares - share), counts)) < kEvenShares;
    const float needed = total == dot(all_weights, vec4(1)) ? blend.width : blend.reach;
    const bool is_wide = total != 0 && width * (is_even ? 1 : lights[tile_lights[rank]].narrowness) > needed;
    return Between(share / 255, width, is_wide, total != 0 && share == 0, (any_word & kTouchedBit) != 0);
}

#endif
