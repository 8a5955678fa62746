// A lamp's shadows. Its rays go up from the receiver through thin slabs, as a soft sun's come down, and what is next to
// the receiver is left to contact.glsl.
#ifndef GNOMON_FILTER_LAMP_SHADOW_GLSL
#define GNOMON_FILTER_LAMP_SHADOW_GLSL

#include "filter/lamp_slab.glsl"

const float kLampSlabRatio = 1.4;      // a slab's top over its foot
const float kLeastLampSlabHeight = 1.2; // in the receiver's own texels
const float kLampSlabMiddle = 0.4;      // how far up its casters a slab is sampled

// A ray that runs along a wall stays just over it, so a caster counts only if it has this share of the ray's ratio.
const float kLeastMetShare = 0.87;

// Where rays are this far aside, as a tangent, they are all but at the lamp. They are then sampled at their ends, and a
// part of the lamp that its centre does not see is taken to be inside something.
const float kWidestTangent = 3;
const float kEndTangent = 1000;

const int kStrayLampRays = 2; // a slab that blocks no more changes too little to matter

struct LampOpenness {
    float share;  // of the rays over the horizon that get through
    float lowest; // the least ratio at which they have been blocked
};

// The one that starts at the lowest of `blockers`. `last` is where the one before was sampled.
LampSlab next_lamp_slab(LampRays rays, vec2 blockers, float contact, float last) {
    const float low = blockers.x;
    const float tangent = low * rays.spread;
    if (tangent > 4 * kWidestTangent) return LampSlab(kEndTangent / rays.spread, kAnyRatio, kEndTangent / rays.spread, 0);
    // Near the lamp, a ray's direction changes ever less.
    const float high = tangent > kWidestTangent ? 5 * low : max(low * (kLampSlabRatio + 0.2 * tangent), low + kLeastLampSlabHeight * contact);
    const float middle = min(mix(low, min(high, blockers.y), kLampSlabMiddle), max(0.99 * low / kLeastMetShare, low + 0.5 * contact));
    return LampSlab(min(0.99 * low, kLeastMetShare * middle), high, middle, 0.6 * last);
}

uint rays_over(LampRays rays, Horizon horizon) {
    uint over = bits_between(0, rays.batches * kBatchRays - 1);
    if (horizon.clearance < most_on_lamp(rays.is_round, horizon.tilt)) {
        over = 0;
        [[dont_unroll]] for (int batch = 0; batch < rays.batches; ++batch)
            over = with_batch(over, greaterThan(horizon.tilt * points_on_lamp(rays, batch), vec4(-horizon.clearance)));
    }
    return over;
}

struct LampProgress {
    uint open;    // a bit for each ray
    uint checked; // those that have been taken back to a caster beneath them
    uint hidden;  // those that were in the last slab,
    float last;   // which was sampled at this ratio
    float lowest; // as in LampOpenness
    float hiding; // from this ratio up, higher casters may have hidden others
};

void block(inout LampProgress progress, uint rays, float ratio) {
    rays &= progress.open;
    if ((progress.lowest == kAnyRatio && rays != 0) || bitCount(rays) > kStrayLampRays)
        progress.lowest = min(progress.lowest, ratio);
    progress.open &= ~rays;
}

// A map shows only the caster nearest the light. A ray that comes out from under one, and is then over another, is
// taken back to where it would meet that; if it was hidden there, it did. So a box stays shut whatever is inside it.
void cross_lamp_band(LampRays rays, LampBand band, vec2 blockers, float contact, inout LampProgress progress) {
    LampSlab slab;
    uint returning = 0;
    // In one loop, so that a shader holds the sampling once.
    [[dont_unroll]] while (progress.open != 0 && (returning != 0 || blockers.x <= blockers.y)) {
        if (returning == 0) {
            slab = next_lamp_slab(rays, blockers, contact, progress.last);
            blockers.x = slab.high * 1.0001;
        }
        const LampSamples samples = sample_lamp_slab(rays, band, slab);
        const uint met = (samples.under | (samples.grazes & progress.hidden)) & ~samples.hidden;
        block(progress, returning != 0 ? returning & samples.hidden : slab.middle * rays.spread > kWidestTangent ? samples.under | met : met, slab.middle);
        if (returning == 0) {
            progress.hidden = samples.hidden;
            progress.last = slab.middle;
        }
        progress.checked |= returning;
        returning = returning == 0 && progress.hiding < slab.middle ? samples.over & progress.open & ~progress.checked : 0;
        if (samples.hidden != 0) progress.hiding = min(progress.hiding, slab.middle);
        if (returning == 0) continue;
        const float meeting = min(meeting_beneath(rays, band, slab.middle, findLSB(returning)), slab.middle);
        if (meeting < max(0.5 * progress.hiding, rays.own_error / band.focal)) returning = 0;
        slab = LampSlab(0, max(meeting * kLampSlabRatio, contact), meeting, 0);
    }
}

// `mip` is the one whose casters in contact have been filtered.
LampOpenness trace_lamp(LampRays rays, uint mip, Horizon horizon) {
    const uint sent = rays_over(rays, horizon);
    const float contact = ratio_of_height(rays, mip, kContactHeight);
    const float highest = highest_round_lamp(rays);
    LampProgress progress = LampProgress(sent, 0, 0, 0, kAnyRatio, kAnyRatio);
    float foot = contact;
    [[dont_unroll]] for (uint number = min(mip, kLastMip); foot < highest && progress.open != 0; ++number) {
        LampBand band;
        if (!find_lamp_band(rays, number, band)) continue;
        // Each mip's own bias and detail may put a caster at a band's foot in neither that nor the one below.
        const LampSurvey found = survey_lamp_band(rays, band, foot == contact ? foot : max(0.98 * foot - 2 / band.focal, contact));
        if (found.all.x > foot + 2 * rays.own_error / band.focal && found.all.y <= band.top) block(progress, ~0u, found.all.x);
        if (found.all.y > band.top || band.is_cube) progress.hiding = min(progress.hiding, foot == contact ? 0 : foot);
        cross_lamp_band(rays, band, vec2(found.blockers.x, min(found.blockers.y, highest)), contact, progress);
        foot = max(foot, band.top);
    }
    return LampOpenness(bitCount(progress.open) / max(float(bitCount(sent)), 1), progress.lowest);
}

// The four texels round a receiver, in a mip. False if that lacks any, or the casters that matter.
bool find_lamp_quad(ShadowQuery query, MapCoord coord, out vec4 depths) {
    const ivec2 first = clamp(first_of_quad(coord), 0, side_of_view(kFaceView, coord.view) - 2);
    if (is_base_map(kHashedPages, coord.view)) {
        depths = gather_depths(base_maps, base_map_corner(coord.view) + first, 0);
        return true;
    }
    PageQuad pages;
    if (!find_page_quad(kFaceView, coord.view, Rect(first, first + 1), query.marked, pages)) return false;
    if (page_corner(first) == pages.border) {
        depths = page_quad(pages.entries.x, texel_in_page(first));
    } else {
        [[unroll]] for (int i = 0; i < 4; ++i) depths[i] = page_depth(pages.entries[i], first + place_in_quad(i));
    }
    const uint mip = mip_of_view(coord.view);
    return query.marked || mip == kLastMip ||
           slice_of(pages.entries.x).ceiling >= lamp_ceiling(light_of_face(query.group.index), mip, query.point.z);
}

#endif
