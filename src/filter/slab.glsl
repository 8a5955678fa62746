// Takes a soft sun's rays through one slab of heights, with a sample for each.
#ifndef GNOMON_FILTER_SLAB_GLSL
#define GNOMON_FILTER_SLAB_GLSL

#include "filter/bands.glsl"

// A map shows only the caster nearest the light. A ray that passes over one and then goes under another is taken to
// meet the first where it is hidden. So a roof stays shut under whatever stands above it.
struct Rays {
    vec2 noise;
    int batches;
    uint blocked; // a bit for each; set for those that are not in use
    uint over;    // those that had a caster under them when they were last in the open
    vec2 beneath; // the heights of such casters
    float lowest; // the least height at which they have been blocked
};

// `batches` is a power of two; a host that wants noise gets one.
Rays start_rays(March march, int batches, vec2 noise) {
    if (frame.noise_seed != 0) batches = 1;
    noise.y *= kBatches >> findMSB(batches);
    // The receiver itself hides the part of the light that is under its horizon.
    const ReceiverPlane plane = march.query.plane;
    uint under = 0;
    if (plane.slope_error == 0 && length(plane.slope) * march.spread > 1) {
        [[dont_unroll]] for (int batch = 0; batch < batches; ++batch) {
            const vec4 rises = plane.slope * points_on_disc(march.spread, batch, noise, false);
            under = with_batch(under, greaterThan(rises, vec4(1)));
        }
    }
    return Rays(noise, batches, under | ~bits_between(0, batches * kBatchRays - 1), 0, kEmptyRange,
                under != 0 ? 0 : kHuge);
}

// All are heights.
struct Slab {
    float low;
    float high;
    float middle; // where the rays are sampled
};

const float kSlabMiddle = 0.55; // how far down its casters a slab is sampled

// A caster rises more steeply than this from the receiver's plane, to be more than a bump in that.
const float kLeastBeneathSlope = 0.4;

// The depths at a batch's offsets, in the band's texels.
vec4 sample_band(March march, Band band, mat4x2 offsets) {
    vec4 depths = vec4(0);
    if (!is_whole(march, band)) {
        [[dont_unroll]] for (int i = 0; i < kBatchRays; ++i) {
            depths = vec4(depths.yzw, find_depth(march, band, offsets[0]));
            offsets = mat4x2(offsets[1], offsets[2], offsets[3], offsets[0]);
        }
    } else if (storage_of(march) == kImageLayer) {
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            depths[i] = depth_in_band(march, band, ivec2(band.coord.texel + offsets[i]));
        }
    } else {
        ivec2 texels[kBatchRays];
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) texels[i] = ivec2(band.coord.texel + offsets[i]);
        depths = page_depths(kDensePages, band.pages, texels);
    }
    return depths;
}

// The light's, as a band's level shows it at a height.
float radius_at(March march, Band band, float height) {
    const float reach = reach_in(march, band);
    const float radius = height / band.texel;
    return is_whole(march, band) ? min(radius, 0.999 * reach) : radius;
}

// The receiver's own surface, in a band's depths, as far aside as rays are at some height.
struct OwnSurface {
    float depth; // with room for its errors, and for the middle of a texel being higher than where a ray is
    vec2 slope;
    float bump; // what is this far from it is something else
};

OwnSurface own_surface(March march, Band band, float height) {
    const ReceiverPlane plane = march.query.plane;
    const float unit = band.coord.depth_per_texel;
    const float radius = height / band.texel;
    const float texel_rise = 0.55 * (abs(plane.slope.x) + abs(plane.slope.y));
    const float error = march.bias / band.texel + kSoftBiasTexels + texel_rise + plane.slope_error * (1.5 * radius + 1);
    return OwnSurface(band.coord.depth + unit * error, plane.slope * unit, unit * (kLeastBeneathSlope * radius + 1));
}

// What a slab's samples show, a bit for each ray.
struct Samples {
    uint hit;     // a caster in the slab
    uint hidden;  // one above it
    uint over;    // one between it and the receiver
    uint bare;    // the receiver's own surface, or what is lower than the receiver
    vec2 beneath; // the depths of the casters that rays are over,
    vec2 met;     // and in a probe of those that they hit
};

const Samples kNoSamples = Samples(0, 0, 0, 0, kEmptyRange, kEmptyRange);

// A probe sends a few rays first, where there may well be nothing. An edge that comes over the light crosses its rim
// first, so all but the last batch go there.
const int kProbeBatches = 3;

// Casters under the depth `floor` are taken not to be there.
Samples sample_slab(March march, Band band, Slab slab, float floor, Rays rays, bool is_probe) {
    const float radius = radius_at(march, band, slab.middle);
    const OwnSurface own = own_surface(march, band, slab.middle);
    const float low = depth_of(band, slab.low);
    const float high = depth_of(band, slab.high);
    const float least_beneath = max(own.depth + own.bump, floor);
    const float under_surface = 2 * (own.depth - band.coord.depth) + own.bump;
    // A probe's batches are spaced as those of all the rays are.
    const vec2 noise = is_probe ? fract(rays.noise) : rays.noise;
    Samples samples = kNoSamples;
    [[dont_unroll]] for (int batch = 0; batch < (is_probe ? kProbeBatches : rays.batches); ++batch) {
        const mat4x2 offsets = points_on_disc(radius, batch, noise, is_probe && batch < kProbeBatches - 1);
        // Before the samples, so that the offsets need no registers meanwhile.
        const vec4 surface = own.depth + own.slope * offsets;
        const vec4 found = sample_band(march, band, offsets);
        const vec4 over_surface = found - surface;
        bvec4 is_under;
        bvec4 is_over;
        bvec4 is_bare;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            is_under[i] = all(bvec2(found[i] > low, over_surface[i] > 0));
            is_over[i] = all(bvec3(found[i] <= low, found[i] > least_beneath, over_surface[i] > own.bump));
            is_bare[i] = any(bvec2(found[i] <= least_beneath, over_surface[i] > -under_surface));
            samples.beneath = mix(samples.beneath, range_round(samples.beneath, vec2(found[i])), bvec2(is_over[i]));
            const bool is_met = all(bvec3(is_probe, is_under[i], found[i] <= high));
            samples.met = mix(samples.met, range_round(samples.met, vec2(found[i])), bvec2(is_met));
        }
        samples.hit = with_batch(samples.hit, is_under);
        samples.hidden = with_batch(samples.hidden, greaterThan(found, vec4(high)));
        samples.over = with_batch(samples.over, is_over);
        samples.bare = with_batch(samples.bare, is_bare);
    }
    samples.bare &= ~(samples.hit | samples.over);
    samples.hidden &= samples.hit;
    samples.hit &= ~samples.hidden;
    return samples;
}

// The rays that the slab blocks wherever it is hidden.
uint met_if_hidden(Slab slab, Rays rays) {
    return rays.beneath.y > slab.low && rays.beneath.x <= slab.high ? rays.over | rays.blocked : 0;
}

// Whether a probe speaks for all the rays; its samples are then made theirs. Moves the slab's middle to what it met.
bool is_settled_by_probe(Band band, Rays rays, inout Slab slab, inout Samples samples) {
    const uint meeting = met_if_hidden(slab, rays);
    const float probed = slab.middle;
    const vec2 met = heights_of(band, samples.met);
    if (samples.hit != 0) slab.middle = mix(met.y, met.x, kSlabMiddle);
    const uint stopped = samples.hit | (meeting == ~0u ? samples.hidden : 0);
    const bool stops_all = stopped == low_bits(kProbeBatches * kBatchRays) && slab.middle <= probed;
    const bool stops_none = samples.hit == 0 && (samples.hidden == 0 || (meeting & ~rays.blocked) == 0);
    samples.hit = stops_all ? ~0u : 0;
    samples.hidden = samples.hidden != 0 ? ~0u : 0;
    if (samples.bare != 0) samples.over = 0;
    return stops_all || stops_none;
}

const int kStrayRays = 2; // a lower slab that blocks no more changes too little to matter

void cross_slab(March march, Band band, Slab slab, float floor, bool probes, inout Rays rays) {
    // In a loop, so that a shader holds the sampling once.
    Samples samples = kNoSamples;
    [[dont_unroll]] for (bool is_probe = probes;; is_probe = false) {
        samples = sample_slab(march, band, slab, floor, rays, is_probe);
        if (!is_probe || is_settled_by_probe(band, rays, slab, samples)) break;
    }
    const uint hits = (samples.hit | (samples.hidden & met_if_hidden(slab, rays))) & ~rays.blocked;
    if ((rays.lowest == kHuge && hits != 0) || bitCount(hits) > kStrayRays) rays.lowest = slab.middle;
    rays.blocked |= hits;
    rays.over &= samples.hidden;
    if (samples.over == 0) return;
    // Lower down the rays draw together. So what most of them are over is under them all, even those past its edge.
    rays.over |= bitCount(samples.over) > bitCount(samples.bare) ? ~0u : samples.over;
    rays.beneath = range_round(rays.beneath, heights_of(band, samples.beneath));
}

#endif
