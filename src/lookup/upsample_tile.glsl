// Local lights' shadows at a tile's pixels, a thread for each. A pixel filters the casters next to it, and takes what
// the others do to a lamp from its block's corners; or else it is left unsettled. The shader declares kMostTileLights.
#ifndef GNOMON_LOOKUP_UPSAMPLE_TILE_GLSL
#define GNOMON_LOOKUP_UPSAMPLE_TILE_GLSL

#include "lookup/lamp_corners.glsl"
#include "lookup/pair_list.glsl"

layout(local_size_x = kTilePixels) in;

// A caster over the pixel that is under this share of the lowest that its corners met has slipped between them.
const float kLeastSeenRatio = 0.6;

ivec2 own_pixel() {
    return pixel_in_tile(gl_LocalInvocationIndex);
}

void leave_unsettled(Pair pair, bool with_block) {
    const uint number = pair.number;
    const uint bits = with_block ? low_bits(kPixelsPerBlock) << (number & kPixelsPerBlock) : 1u << (number % 32);
    atomicOr(lamp_tile(own_tile(), pair.rank).at.unsettled[number / 32], bits);
}

// It lists the pair if that may be right under a ceiling.
float upsampled(uint rank, Blend blend, Receiver receiver) {
    const uint light = tile_lights[rank];
    if (!may_be_lit_by(light, receiver)) return 0;
    const Between between = between_corners(place_in_tile(gl_LocalInvocationIndex), blend, rank);
    if (between.is_wide && between.is_dark) return 0;
    const float least_seen = kLeastSeenRatio * between.width * receiver.surface.pixel_size / lights[light].size;
    const NearLamp near = look_near(params.camera, light, receiver.surface);
    const float visible = near.over_horizon * near.past_contact;
    if (near.is_covered && (between.is_dark || visible == 0)) return 0;
    const bool has_unseen_caster = between.is_wide && near.lowest < min(least_seen, kAnyRatio);
    // A caster that a corner has in contact may go on under the one that hides the pixel. And what the pixel has in
    // contact may be only the side of a crease.
    const bool is_unsure = (near.is_covered && between.is_touched) || (near.is_in_doubt && near.past_contact < 1);
    const Pair pair = Pair(gl_LocalInvocationIndex, rank);
    if (is_unsure || (visible != 0 && (!between.is_wide || has_unseen_caster))) {
        leave_unsettled(pair, has_unseen_caster && receiver.surface.is_flat);
    } else if (near.is_in_doubt && between.share != 0) {
        add_pair(pair);
    }
    return visible * between.share;
}

// Packed, for a tile of `count` lights. All threads call it together.
uvec4 upsample_tile(uint count, bool only_lamps) {
    if (count == 0) return uvec4(~0u);
    if (gl_LocalInvocationIndex < kMostTileLights) clear_pairs(gl_LocalInvocationIndex);
    const float depth = depth_at(params.depths, clamp_to_viewport(params.depths, own_pixel()));
    const bool is_sky = depth == kSkyDepth || is_past_viewport(params.depths, own_pixel());
    Receiver receiver;
    if (!is_sky) {
        receiver = find_receiver(params.depths, own_pixel(), depth);
        compare_normals(params.depths, receiver);
    }
    gather_corners(own_tile(), min(count, kMostTileLights));
    if (is_sky) return uvec4(~0u);
    const Blend blend = blend_for(place_in_tile(gl_LocalInvocationIndex), receiver.surface);
    uvec4 mask = uvec4(0);
    [[dont_unroll]] for (uint rank = 0; rank < min(count, kMostTileLights); ++rank) {
        const uint light = tile_lights[rank];
        const float visible = only_lamps || is_soft(light)
                                  ? upsampled(rank, blend, receiver)
                                  : local_visibility_on(params.camera, light, params.depths, receiver);
        mask |= pack_visibility(visible, count, rank);
    }
    return mask;
}

// All threads call it together, after the above. Few pairs are under a ceiling, so those are simply left unsettled.
void settle_doubts(uint count) {
    barrier();
    const uint doubts = count_pairs(min(count, kMostTileLights));
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < doubts; i += kTilePixels) {
        const Pair pair = nth_pair(i);
        const ivec2 pixel = pixel_in_tile(pair.number);
        const Receiver receiver = find_receiver(params.depths, pixel, depth_at(params.depths, pixel));
        if (is_under_ceiling(kLocalLight, params.camera, tile_lights[pair.rank], receiver.surface))
            leave_unsettled(pair, false);
    }
}

#endif
