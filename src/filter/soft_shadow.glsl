// A soft sun's shadows: rays toward the light, marched from the light down to the receiver, as in shadow map ray
// tracing (SMRT). The casters of each band are cut into thin slabs. A ray is blocked in a slab if the caster over it
// has its height there, so one sample a slab is enough. What is next to the receiver is left to contact.glsl.
#ifndef GNOMON_FILTER_SOFT_SHADOW_GLSL
#define GNOMON_FILTER_SOFT_SHADOW_GLSL

#include "filter/slab.glsl"
#include "filter/survey.glsl"

// A slab's top over its foot. Slabs are thick for a rough receiver, and where the ranges do not say
// what there is.
const float kSlabRatio = 1.6;
const float kThickSlabRatio = 2.1;

// Under this height the light covers so few texels that half the rays see them all.
const float kLeastHeightForAllRays = 2.5;

// A pixel that shows no plane, such as a leaf's, has no even neighbours beside which an error would show.
bool is_rough(March march) {
    return march.query.plane.slope_error != 0 && march.query.marked && storage_of(march) == kDensePages;
}

// The heights up to `ceiling` at which the rays may meet a caster of the band: those that it shows, and those that the
// rays have passed over, if it could be hiding them.
vec2 heights_to_cross(Survey found, Rays rays, float foot, float ceiling) {
    const vec2 shown = vec2(found.blockers.x, min(found.blockers.y, ceiling));
    const vec2 passed = vec2(max(rays.beneath.x, foot), min(rays.beneath.y, ceiling));
    const bool may_hide = !is_empty(passed) && found.all.y > passed.x && (rays.over & ~rays.blocked) != 0;
    return range_round(is_empty(shown) ? kEmptyRange : shown, may_hide ? passed : kEmptyRange);
}

// A sliced level shows what its highest casters hide only further aside, where the rays pass them.
bool must_look_under(March march, Band band, Survey found) {
    if (storage_of(march) != kDensePages || found.all.y <= band.high) return false;
    return band.low == 0 || found.under > band.low || found.all.x > band.high;
}

void cross_band(March march, Band band, Survey found, inout Rays rays) {
    const float foot = max(band.low, found.contact);
    const float floor = band.low == 0 ? kNoCaster : slice_of(march, band).floor;
    bool looks_under = must_look_under(march, band, found);
    float ceiling = band.high;
    [[dont_unroll]] while (rays.blocked != ~0u && ceiling > foot) {
        // Blocking above the band is the next level's part, so that slab has no thickness.
        Slab slab = Slab(ceiling, ceiling, found.all.y);
        if (!looks_under) {
            const vec2 heights = heights_to_cross(found, rays, foot, ceiling);
            if (is_empty(heights)) break;
            const bool is_thick = !found.is_known || is_rough(march) || march.is_in_foliage;
            const float low = heights.y / (is_thick ? kThickSlabRatio : kSlabRatio);
            slab = Slab(max(low, foot), ceiling, mix(heights.y, max(low, heights.x), kSlabMiddle));
        }
        ceiling = slab.low;
        looks_under = false;
        cross_slab(march, band, slab, floor, storage_of(march) == kImageLayer && !found.is_known, rays);
    }
}

// A map that is not sliced shows in each band what the lower ones hold. Returns a bit for each that may block a ray.
uint bands_left_under(Band band, Survey found, Rays rays) {
    const float shown = found.all.x > band.high ? 0 : min(found.under, found.all.y);
    const float passed = found.all.y > rays.beneath.x ? rays.beneath.y : 0;
    // A finer level may show a thin caster that this one lacks, so one more is kept.
    return low_bits(min(band_of(max(shown, passed)) + 2, kMostBands));
}

// The shares of the rays that get down to the height of contact.
struct Openness {
    float if_clear;  // where the map shows nothing there
    float if_hidden; // where a higher caster hides that
    float lowest;    // as in Rays
};

// `bands.busy` may include the first.
Openness trace_rays(March march, FarBands bands, int batches, vec2 noise) {
    Rays rays = start_rays(march, batches, noise);
    float contact = kContactHeight;
    [[dont_unroll]] while (bands.busy != 0 && rays.blocked != ~0u) {
        const uint number = findMSB(bands.busy);
        bands.busy &= ~(1u << number);
        const Band band = band_among(march, bands, number);
        if (!can_be_read(march, band)) continue;
        const Survey found = survey_band(march, band);
        if (is_covered(march, band, found, 0)) return Openness(0, 0, found.all.x);
        cross_band(march, band, found, rays);
        contact = found.contact;
        if (storage_of(march) != kDensePages && found.is_known) bands.busy &= bands_left_under(band, found, rays);
    }
    const uint over_contact = rays.beneath.x <= contact ? rays.over : 0;
    const float sent = rays.batches * kBatchRays;
    return Openness(bitCount(~rays.blocked) / sent, bitCount(~(rays.blocked | over_contact)) / sent, rays.lowest);
}

float soft_visibility(Contact contact, Openness open) {
    return contact.lit * open.if_clear + contact.hidden * open.if_hidden;
}

// `first` is the march's first band, which can be read. The result is in doubt if the receiver may be under a ceiling.
Shadow filter_soft(March march, Band first, Surface surface) {
    if (is_edge_on(march.query.plane)) return plain_shadow(0);
    const Survey found = survey_band(march, first);
    if (is_covered(march, first, found, 0)) return plain_shadow(0);
    const Contact contact = filter_contact(march, first, found.contact);
    if (contact.lit + contact.hidden == 0) return plain_shadow(0);

    FarBands bands = far_bands(march, first);
    const bool is_narrow = bands.busy == 0 && found.blockers.y < kLeastHeightForAllRays;
    if (!is_empty(found.blockers) || (bands.busy != 0 && found.all.y > first.high)) bands.busy |= 1;
    // Leaves and their shadows are so broken that they hide the grain of fewer rays.
    march.is_in_foliage = contact.is_in_foliage;
    const int halvings = surface.is_sliver ? 2 : int(is_narrow || is_rough(march)) + int(march.is_in_foliage);
    const int batches = kBatches >> halvings;
    const float visible = bands.busy == 0 ? contact.lit + contact.hidden
                                          : soft_visibility(contact, trace_rays(march, bands, batches, surface.noise));
    return Shadow(visible, 0, contact.may_have_ceiling && visible != 0);
}

#endif
