// The shadows of some local lights on one tile of the light grid, by a workgroup. A lamp's penumbra changes slowly, so:
//
//     trace      rays are sent from the corners of the tile's blocks, for each lamp;
//     smooth     neighbouring corners are averaged;
//     upsample   each pixel filters the casters next to it, and takes what the others do from its corners;
//     compact    the pairs of a pixel and a lamp for which that will not do are listed, and send rays of their own.
//
// It all stays in shared memory, since a frame's pairs of a tile and a light have no bound that the CPU knows.
// The shader declares `params`, and kMostTileLights.
#ifndef GNOMON_LOOKUP_LAMP_TILE_GLSL
#define GNOMON_LOOKUP_LAMP_TILE_GLSL

#include "lookup/lamp_corners.glsl"
#include "lookup/local_mask.glsl"

const uint kTilePixels = kGridTilePixels * kGridTilePixels;
const uint kBlockPixels = kMaskBlock * kMaskBlock;
const uint kPendingWords = kTilePixels / 32; // for each light
const uint kMostListed = 4 * kGroupThreads;
const uint kTileMaskWords = (kMostTileLights + 7) / 8;

shared uint tile_masks[kTileMaskWords][kTilePixels]; // as in local_mask.glsl
shared uint pending[kMostTileLights * kPendingWords]; // a bit for each pair that is yet to send its own rays
shared uint listed_pairs[kMostListed];
shared uint listed_count;

// Pixels are numbered block by block.
ivec2 place_in_tile(uint number) {
    const uint block = number / kBlockPixels;
    const ivec2 pair = place_in_block(block / 2, ivec2(kTileBlocks / 2, kTileBlocks));
    return ivec2(2 * pair.x + block % 2, pair.y) * kMaskBlock + place_in_block(number, ivec2(kMaskBlock));
}

// Other threads may be storing the same pixel's other lights.
void store_visibility(uint number, uint count, uint rank, float visibility) {
    const uint word = rank * packed_bits(count) / 32;
    atomicAnd(tile_masks[word][number], ~pack_visibility(1, count, rank)[word]);
    atomicOr(tile_masks[word][number], pack_visibility(visibility, count, rank)[word]);
}

void set_pending(uint number, uint rank, bool with_block) {
    const uint bits = with_block ? low_bits(kBlockPixels) << (number & kBlockPixels) : 1u << (number % 32);
    atomicOr(pending[rank * kPendingWords + number / 32], bits);
}

// A caster over the pixel that is under this share of the lowest that its corners met has slipped between them.
const float kLeastSeenRatio = 0.6;

float upsampled(uint number, uint rank, Blend blend, Receiver receiver) {
    const uint light = tile_lights[rank];
    const Between between = between_corners(blend, rank);
    if (between.is_wide && between.share == 0) return 0;
    const vec3 toward = toward_lit_side(kLocalLight, params.camera, light, receiver.surface.offset, receiver.surface.normal);
    if (!may_be_lit(params.depths, toward, receiver)) return 0;
    const NearLamp near = look_near(params.camera, light, receiver.surface);
    if (near.visible == 0 || (near.is_covered && between.is_dark)) return 0;
    const bool has_unseen_caster =
        between.is_wide && near.lowest < kAnyRatio &&
        near.lowest * lights[light].size < kLeastSeenRatio * between.width * receiver.surface.pixel_size;
    if (!between.is_wide || has_unseen_caster || near.is_in_doubt) set_pending(number, rank, has_unseen_caster);
    return near.visible * between.share;
}

void upsample_pixel(uint number, uint count) {
    const ivec2 pixel = tile_origin() + place_in_tile(number);
    const float depth = depth_at(params.depths, clamp_to_viewport(params.depths, pixel));
    const bool is_sky = depth == kSkyDepth || is_past_viewport(params.depths, pixel);
    [[unroll]] for (uint word = 0; word < kTileMaskWords; ++word) tile_masks[word][number] = is_sky ? ~0u : 0;
    if (is_sky) return;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    compare_normals(params.depths, receiver);
    const Blend blend = blend_for(place_in_tile(number), receiver.surface);
    [[dont_unroll]] for (uint rank = 0; rank < min(count, kMostTileLights); ++rank) {
        const uint light = tile_lights[rank];
        const float visible = kOnlyLamps || is_soft(light)
                                  ? upsampled(number, rank, blend, receiver)
                                  : shadow_on(kLocalLight, kAllHard, params.camera, light, params.depths, receiver).visible;
        const uint word = rank * packed_bits(count) / 32;
        tile_masks[word][number] |= pack_visibility(visible, count, rank)[word];
    }
}

// Moves as many pending pairs to the list as it has room for, and returns their count. All threads call it together.
uint list_pending(uint lights) {
    if (gl_LocalInvocationIndex == 0) listed_count = 0;
    barrier();
    for (uint word = gl_LocalInvocationIndex; word < lights * kPendingWords; word += kGroupThreads) {
        uint bits = pending[word];
        uint next = bits != 0 ? atomicAdd(listed_count, bitCount(bits)) : kMostListed;
        for (; bits != 0 && next < kMostListed; bits = without_lowest_bit(bits))
            listed_pairs[next++] = 32 * word + findLSB(bits);
        pending[word] = bits;
    }
    barrier();
    return min(listed_count, kMostListed);
}

// From a corner or from a pixel, by `number`.
void send_rays(bool from_corner, uint number, uint count, uint rank) {
    const uint light = tile_lights[rank];
    const ivec2 place = tile_origin() + (from_corner ? place_of_corner(number) : place_in_tile(number));
    const ivec2 pixel = clamp_to_viewport(params.depths, place);
    const float depth = depth_at(params.depths, pixel);
    if (depth == kSkyDepth || !is_soft(light) || (from_corner && number >= kCornerSamples)) return;
    Receiver receiver = find_receiver(params.depths, pixel, depth);
    const vec3 toward = toward_lit_side(kLocalLight, params.camera, light, receiver.surface.offset, receiver.surface.normal);
    if (!may_be_lit(params.depths, toward, receiver)) return;
    if (from_corner) receiver.surface.noise = noise_of_corner(number);
    const NearLamp near = look_near(params.camera, light, receiver.surface);
    if (!from_corner && near.visible == 0) return;
    const bool is_under =
        !from_corner && near.is_in_doubt && is_under_ceiling(near.query, near.mip);
    const int batches = from_corner || receiver.surface.is_flat ? kBatches : kBatches / (receiver.surface.is_sliver ? 4 : 2);
    const float visible = is_under ? 0 : near.visible;
    const float pixels = lights[light].size / receiver.surface.pixel_size;
    const LampOpenness open = trace_from(near, receiver.surface, batches);
    if (from_corner) {
        store_corner(rank, number, open.share, open.lowest * pixels);
    } else {
        store_visibility(number, count, rank, visible * open.share);
    }
}

// Fills tile_masks, for a tile of `count` lights whose first are in tile_lights. All threads call it together.
void shade_tile(uint count) {
    const uint thread = gl_LocalInvocationIndex;
    const uint lights = min(count, kMostTileLights);
    start_corners(lights);
    for (uint word = thread; word < lights * kPendingWords; word += kGroupThreads) pending[word] = 0;
    barrier();
    // In one loop, so that the shader holds the march once.
    bool from_corners = true;
    for (uint pairs = lights * kCornerThreads; pairs != 0; pairs = list_pending(lights)) {
        [[dont_unroll]] for (uint i = thread; i < pairs; i += kGroupThreads) {
            const uint pair = from_corners ? i / kCornerThreads * kTilePixels + i % kCornerThreads : listed_pairs[i];
            send_rays(from_corners, pair % kTilePixels, count, pair / kTilePixels);
        }
        barrier();
        if (!from_corners) continue;
        from_corners = false;
        smooth_corners(lights);
        barrier();
        [[dont_unroll]] for (uint number = thread; number < kTilePixels; number += kGroupThreads)
            upsample_pixel(number, count);
    }
}

#endif
