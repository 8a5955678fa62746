// Soft shadows: rays toward the light, marched from the light down to the receiver, as in shadow map ray tracing (SMRT).
// The casters of each band are cut into thin slabs. A ray is blocked in a slab if the caster over it has its height
// there, so one sample a slab is enough. What is next to the receiver is left to PCF.
#ifndef GNOMON_FILTER_SOFT_SHADOW_GLSL
#define GNOMON_FILTER_SOFT_SHADOW_GLSL

#include "filter/pcf.glsl"
#include "filter/survey.glsl"

// A slab's top over its foot. Where the ranges do not say that there is a caster, slabs are thicker, and one in which
// the first rays find nothing is given up.
const float kSlabRatio = 1.5;
const float kGuessedSlabRatio = 2;
const int kFirstBatches = 3;
const float kSlabMiddle = 0.4; // how far down a slab's casters it is sampled

const float kContactWidth = 1.25; // of PCF's box, in texels

// A map shows only the caster nearest the light. A ray that passes over one and then goes under another is taken to
// meet the first where it is hidden. So a roof stays shut under whatever stands above it.
struct Rays {
    vec2 noise;
    int first_batch; // those in use
    int end_batch;
    uint blocked; // a bit for each; set for those that are not in use
    uint over;    // those that had a caster under them when they were last in the open
    vec2 beneath; // the heights of such casters
};

// A host that wants noise gets one batch.
Rays all_rays(vec2 noise) {
    if (frame.noise_seed == 0) return Rays(noise, 0, kBatches, 0, 0, kEmptyRange);
    const int batch = int(fract(7 * noise.y) * kBatches) % kBatches;
    return Rays(noise, batch, batch + 1, ~(low_bits(kBatchRays) << (batch * kBatchRays)), 0, kEmptyRange);
}

// All are heights.
struct Slab {
    float low;
    float high;
    float middle; // where the rays are sampled
    bool is_guess;
};

// It rises more steeply than this from the receiver's plane, to be more than a bump in that.
const float kLeastBeneathSlope = 0.5;

void cross_slab(March march, Band band, Slab slab, inout Rays rays) {
    const ReceiverPlane plane = march.query.plane;
    const bool whole = is_whole(march, band);
    const float most_radius = storage_of(march) == kDensePages ? soft_reach(kDensePages) - 1.01 : kHuge;
    const float radius = min(min(slab.middle, band.high * (storage_of(march) == kDensePages ? 2 : 0.999)) / band.texel, most_radius);
    const LightShape shape = LightShape(march.shape.axes * radius);

    // The rest are depths. Unless the texel that a ray reads is known, the receiver may be higher there.
    const float unit = band.coord.depth_per_texel;
    const float steepness = abs(plane.slope.x) + abs(plane.slope.y);
    const float own = band.coord.depth + unit * (march.bias / band.texel + kBiasTexels + (whole ? 0.1 : 0.6) * steepness +
                                                 plane.slope_error * (1.5 * radius + 1));
    const float clear_of_own = unit * (kLeastBeneathSlope * radius + 1);
    const vec2 slope = plane.slope * unit;
    const float low = depth_of(band, slab.low);
    const float high = depth_of(band, slab.high);
    const uint met_if_hidden = rays.beneath.y > slab.low && rays.beneath.x <= slab.high ? rays.over : 0;

    uint hits = 0;
    uint hidden = 0;
    uint over = 0;
    vec2 beneath = kEmptyRange;
    int batch = rays.first_batch;
    [[dont_unroll]] for (; batch < rays.end_batch; ++batch) {
        if (slab.is_guess && batch == kFirstBatches && (hits | over | (hidden & met_if_hidden)) == 0) break;
        const mat4x2 offsets = points_on_light(shape, batch, rays.noise);
        vec4 found;
        vec4 surface;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            const vec2 texel = floor(band.coord.texel + offsets[i]);
            found[i] = whole ? depth_in_band(march, band, ivec2(texel)) : find_depth(march, band, offsets[i]);
            surface[i] = own + max(dot(slope, whole ? texel + 0.5 - band.coord.texel : offsets[i]), 0);
        }
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            const uint bit = 1u << (batch * kBatchRays + i);
            const bool is_caster = found[i] > surface[i];
            const bool is_over = found[i] <= low && found[i] > surface[i] + clear_of_own;
            hidden |= is_caster && found[i] > high ? bit : 0;
            hits |= is_caster && found[i] > low && found[i] <= high ? bit : 0;
            over |= is_over ? bit : 0;
            beneath = is_over ? range_round(beneath, vec2(found[i])) : beneath;
        }
    }
    rays.blocked |= hits | (hidden & met_if_hidden);
    rays.over = over | (rays.over & hidden);
    if (over != 0) rays.beneath = range_round(rays.beneath, heights_of(band, beneath));
}

// The heights up to `ceiling` at which the rays may meet a caster of the band: those that it shows, and those that the
// rays have passed over, if it could be hiding them.
vec2 heights_to_cross(Band band, BandSurvey found, Rays rays, float ceiling) {
    const vec2 shown = vec2(found.blockers.x, min(found.blockers.y, ceiling));
    const vec2 passed = vec2(max(rays.beneath.x, max(band.low, kContactHeight)), min(rays.beneath.y, ceiling));
    const bool may_hide = !is_empty(passed) && found.all.y > passed.x && (rays.over & ~rays.blocked) != 0;
    return range_round(is_empty(shown) ? kEmptyRange : shown, may_hide ? passed : kEmptyRange);
}

void cross_band(March march, Band band, inout Rays rays) {
    const BandSurvey found = survey_band(march, band);
    const float own = own_height(march, band);
    const float foot = max(band.low, kContactHeight);
    // A sliced level shows what its highest casters hide only further aside, where the rays pass them. Blocking there
    // is the next level's part, so that slab has no thickness.
    bool looks_under = storage_of(march) == kDensePages && found.all.y > band.high &&
                       (found.under > max(band.low, own) || found.all.x > band.high);
    float ceiling = band.high;
    [[dont_unroll]] while (rays.blocked != ~0u && ceiling > foot) {
        Slab slab = Slab(ceiling, ceiling, found.all.y, false);
        if (!looks_under) {
            const vec2 heights = heights_to_cross(band, found, rays, ceiling);
            if (is_empty(heights)) break;
            const float low = heights.y / (found.is_known ? kSlabRatio : kGuessedSlabRatio);
            slab = Slab(max(low, foot), ceiling, mix(heights.y, max(low, heights.x), kSlabMiddle), !found.is_known || heights.y <= own);
        }
        cross_slab(march, band, slab, rays);
        ceiling = slab.low;
        looks_under = false;
    }
}

// The receiver itself hides the part of the light that is under its horizon.
uint rays_under_horizon(March march, Rays rays) {
    const ReceiverPlane plane = march.query.plane;
    if (plane.slope_error != 0 || length(plane.slope * march.shape.axes) * march.spread <= 1) return 0;
    uint under = 0;
    [[dont_unroll]] for (int batch = rays.first_batch; batch < rays.end_batch; ++batch) {
        const vec4 rises = plane.slope * points_on_light(march.shape, batch, rays.noise) * march.spread;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) under |= uint(rises[i] > 1) << (batch * kBatchRays + i);
    }
    return under;
}

// The shares of the rays that get down to the height of contact.
struct Openness {
    float if_clear;  // where the map shows nothing there
    float if_hidden; // where a higher caster hides that
};

Openness trace_rays(March march, Survey survey, vec2 noise) {
    if (survey.is_dark) return Openness(0, 0);
    Rays rays = all_rays(noise);
    const float sent = bitCount(~rays.blocked);
    rays.blocked |= rays_under_horizon(march, rays);
    [[dont_unroll]] for (int number = findMSB(survey.blocking); number >= 0 && rays.blocked != ~0u; --number) {
        if (!has_bit(survey.blocking | survey.hiding, number)) continue;
        const float low = number == 0 ? 0 : top_of_band(march, findMSB(survey.readable & low_bits(number)));
        cross_band(march, band_at(march, number, low), rays);
    }
    const uint over_contact = rays.beneath.x <= kContactHeight ? rays.over : 0;
    return Openness(bitCount(~rays.blocked) / sent, bitCount(~(rays.blocked | over_contact)) / sent);
}

// The shares of PCF's box that are lit, and that are hidden by casters above the height of contact.
PcfShares filter_contact(ShadowQuery query, March march) {
    const float contact_depth = march.coord.depth + kContactHeight / march.spread * march.coord.depth_per_texel;
    return filter_box(query, march.level, kContactWidth, true, contact_depth);
}

float soft_visibility(PcfShares contact, Openness open) {
    return contact.lit * open.if_clear + contact.hidden * open.if_hidden;
}

float filter_soft(ShadowQuery query, uint level, uint light, vec2 noise) {
    const March march = start_march(query, level, light);
    const Survey survey = survey_bands(march, 0);
    if (survey.readable == 0) return kNotInMap;
    if (survey.is_dark) return 0;
    const PcfShares contact = filter_contact(query, march);
    if (contact.lit == kNotInMap) return kNotInMap;
    return contact.lit + contact.hidden == 0 ? 0 : soft_visibility(contact, trace_rays(march, survey, noise));
}

#endif
