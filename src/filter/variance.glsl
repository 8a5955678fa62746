// Looks variance maps up. Donnelly and Lauritzen, "Variance Shadow Maps"; Lauritzen, "Layered Variance Shadow Maps".
#ifndef GNOMON_FILTER_VARIANCE_GLSL
#define GNOMON_FILTER_VARIANCE_GLSL

#include "filter/pcf.glsl"
#include "maps/moments.glsl"
#include "maps/page_table.glsl"

vec2 bilinear_moments(MomentMap map, vec2 texel, int mip) {
    const vec2 position = texel / (2 << mip) - 0.5;
    const ivec2 first = ivec2(floor(position));
    const vec2 share = position - first;
    mat4x2 quad = mat4x2(0);
    [[unroll]] for (int i = 0; i < 4; ++i) quad[i] = load_moments(map, first + place_in_quad(i), mip);
    return mix(mix(quad[0], quad[1], share.x), mix(quad[2], quad[3], share.x), share.y);
}

// What some depths' moments say of a receiver: at most this share of them light it, by Chebyshev's inequality. That is
// exact if the rest all lie at one depth, the blocker's.
struct LitBound {
    float share;
    float blocker; // warped
};

LitBound bound_lit_share(uint set, uint level, vec2 moments, float depth) {
    const float own = warp_depth(set, level, depth);
    if (own <= moments.x) return LitBound(1, own);
    // Floats cannot tell a smaller variance from none, and a texel's depth is as much as rounding leaves unknown.
    const float texel_step = own - warp_depth(set, level, depth + 1);
    const float variance =
        max(moments.y - moments.x * moments.x, max(2e-7 * moments.y, 0.25 * texel_step * texel_step));
    const float gap = own - moments.x;
    return LitBound(variance / max(variance + gap * gap, 1e-37), moments.x - variance / gap);
}

float without_bleeding(uint set, float share) {
    const float bleed_clamp = frame.cascade_sets[set].bleed_clamp;
    return clamp((share - bleed_clamp) / (1 - bleed_clamp), 0, 1);
}

// The same, but shares well over the clamp are left alone: a blur adds many up, and a thin shadow would grow darker.
float without_bleeding_in_blur(uint set, float share) {
    return max(without_bleeding(set, share), min(share, 2 * (share - frame.cascade_sets[set].bleed_clamp)));
}

// For the moments of one mip.
float variance_bias(ReceiverPlane plane, float mip) {
    return (0.9 + 0.5 * length(plane.slope) + plane.slope_error) * exp2(mip);
}

// A blur's box is at most this many moments wide, in any map that has the mips.
const float kWidestBlurMoments = 6;

// How much steeper than the receiver's plane its surface may get within a blur, and not shadow it: as if it had turned
// by a small angle, but no more than twice as steep.
vec2 blur_slope_error(ReceiverPlane plane) {
    const float turn = 0.2; // radians
    return turn + min(turn * plane.slope * plane.slope, abs(plane.slope));
}

// A box, `width` texels wide, over the lit shares of small moments. The moments of the whole box would not do: they
// cannot tell a thin caster from the receiver's own slope, and anything behind the receiver outweighs both.
//
// Each share is for the receiver's plane with no bias, which would erase a caster that fills only part of a moment. The
// bias decides instead whether the blocker counts.
float blur_lit_shares(ShadowQuery query, uint level, MapCoord coord, MomentMap map, float width) {
    const uint set = query.group.index;
    const int mip = clamp(int(ceil(log2(width / (2 * kWidestBlurMoments)))), 0, map.mips - 1);
    const float moment_texels = 2 << mip;
    const vec2 low = (coord.texel - 0.5 * width) / moment_texels;
    const vec2 high = (coord.texel + 0.5 * width) / moment_texels;
    const Rect box = Rect(ivec2(floor(low)), ivec2(floor(high)));
    const float least_blocker = coord.depth + variance_bias(query.plane, mip);
    const vec2 slope_error = blur_slope_error(query.plane);
    float lit = 0;
    float area = 0;
    [[dont_unroll]] for (ivec2 moment = box.low; moment.y <= box.high.y; moment = next_in(box, moment)) {
        const vec2 overlap = min(moment + 1, high) - max(moment, low);
        const vec2 offset = (moment + 0.5) * moment_texels - coord.texel;
        const vec2 rise = max(query.plane.slope * offset + slope_error * abs(offset), 0);
        const float weight = overlap.x * overlap.y;
        const LitBound bound =
            bound_lit_share(set, level, load_moments(map, moment, mip), coord.depth + dot(query.plane.slope, offset));
        const bool is_blocked = bound.blocker < warp_depth(set, level, least_blocker + rise.x + rise.y);
        lit += weight * (is_blocked ? without_bleeding_in_blur(set, bound.share) : 1);
        area += weight;
    }
    return lit / area;
}

const vec2 kContactBiases = vec2(32, 96); // heights, in the moments' own bias, between which a caster stops being low

// What the moments say.
struct MomentShadow {
    float visible;
    float bias; // their own, if shut_at_contact() has yet to be asked; or 0
};

// Moments blur a wall's foot into the ground outside it. So where the casters are low, no more light passes than the
// depths themselves let through. This is how far that holds, from the taps' `rows`.
float contact_share(MomentShadow shadow, Taps taps, mat4 rows) {
    const float height = largest(max(max(rows[0], rows[1]), max(rows[2], rows[3]))) - taps.coord.depth;
    return 1 - smoothstep(kContactBiases.x, kContactBiases.y, height / shadow.bias);
}

float shut_at_contact(MomentShadow shadow, float contact, float by_depths) {
    return mix(shadow.visible, min(shadow.visible, by_depths), contact);
}

// The group must have moments, and the level the point. `pixel_size` is in world units.
MomentShadow filter_moments(ShadowQuery query, uint level, float pixel_size) {
    const uint set = query.group.index;
    const MapCoord coord = map_coord(query, level);
    const MomentMap map = moments_of(set, level);
    const float mip = clamp(log2(0.5 * pixel_size * coord.scale), 0, map.mips - 1);
    if (frame.cascade_sets[set].blur != 0) {
        // It is as wide in the world in every cascade.
        const float texels_per_first = coord.scale / views[frame.cascade_sets[set].first_view].texels_per_unit;
        const float blur = frame.cascade_sets[set].blur * min(texels_per_first, 1);
        return MomentShadow(blur_lit_shares(query, level, coord, map, max(2 + blur, 2 * exp2(mip))), 0);
    }
    const vec2 moments = mix(bilinear_moments(map, coord.texel, int(mip)),
                             bilinear_moments(map, coord.texel, int(ceil(mip))), fract(mip));
    const float bias = variance_bias(query.plane, mip);
    const float visible = without_bleeding(set, bound_lit_share(set, level, moments, coord.depth + bias).share);
    return MomentShadow(visible, visible != 0 ? bias : 0);
}

// As filter_moments(), and shut at contact.
float filter_variance(ShadowQuery query, uint level, float pixel_size) {
    const MomentShadow shadow = filter_moments(query, level, pixel_size);
    if (shadow.bias == 0) return shadow.visible;
    const Taps taps = place_taps(query, level);
    const mat4 rows = layer_rows(taps.coord.view, taps.first);
    const float contact = contact_share(shadow, taps, rows);
    return contact == 0 ? shadow.visible : shut_at_contact(shadow, contact, filter_pcf(query, taps, rows, 1).visible);
}

#endif
