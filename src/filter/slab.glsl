// Takes a soft shadow's rays through one slab of heights, with a sample for each.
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
    float lowest; // the least height at which any has been blocked
};

// Ray n of a batch has bit n of its four, and the first batch has the highest that are in use.
uint with_batch(uint bits, bvec4 values) {
    return (bits << kBatchRays) | (values.x ? 1u : 0) | (values.y ? 2u : 0) | (values.z ? 4u : 0) | (values.w ? 8u : 0);
}

// `batches` is a power of two; a host that wants noise gets one.
Rays start_rays(March march, int batches, vec2 noise) {
    if (frame.noise_seed != 0) batches = 1;
    noise.y *= kBatches >> findMSB(batches);
    // The receiver itself hides the part of the light that is under its horizon.
    const ReceiverPlane plane = march.query.plane;
    uint under = 0;
    if (plane.slope_error == 0 && length(plane.slope * march.shape.axes) * march.spread > 1) {
        [[dont_unroll]] for (int batch = 0; batch < batches; ++batch) {
            const vec4 rises = plane.slope * points_on_light(march.shape, batch, noise) * march.spread;
            under = with_batch(under, greaterThan(rises, vec4(1)));
        }
    }
    return Rays(noise, batches, under | ~bits_between(0, batches * kBatchRays - 1), 0, kEmptyRange, under != 0 ? 0 : kHuge);
}

// All are heights.
struct Slab {
    float low;
    float high;
    float middle;  // where the rays are sampled
    bool is_guess; // that it has casters: it is given up if the first rays find none
};

const int kFirstBatches = 2;

// A caster rises more steeply than this from the receiver's plane, to be more than a bump in that.
const float kLeastBeneathSlope = 0.5;

// The depths at a batch's offsets, in the band's texels.
vec4 sample_band(March march, Band band, mat4x2 offsets) {
    vec4 depths;
    if (!is_whole(march, band)) {
        [[dont_unroll]] for (int i = 0; i < kBatchRays; ++i) {
            depths = vec4(depths.yzw, find_depth(march, band, offsets[0]));
            offsets = mat4x2(offsets[1], offsets[2], offsets[3], offsets[0]);
        }
    } else if (storage_of(march) == kImageLayer) {
        [[unroll]] for (int i = 0; i < kBatchRays; ++i)
            depths[i] = layer_quad(band.coord.view, ivec2(band.coord.texel + offsets[i])).x;
    } else {
        ivec2 texels[kBatchRays];
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) texels[i] = ivec2(band.coord.texel + offsets[i]);
        depths = page_depths(band.pages, texels);
    }
    return depths;
}

// Casters under the depth `floor` are taken not to be there.
void cross_slab(March march, Band band, Slab slab, float floor, inout Rays rays) {
    const float reach = storage_of(march) == kImageLayer ? band.high : soft_reach(storage_of(march)) - 1;
    const float radius = is_whole(march, band) ? min(slab.middle / band.texel, 0.999 * reach) : slab.middle / band.texel;
    const LightShape shape = LightShape(march.shape.axes * radius);

    // The rest are depths. The receiver may be higher at the middle of the texel that a ray reads.
    const ReceiverPlane plane = march.query.plane;
    const float unit = band.coord.depth_per_texel;
    const float steepness = abs(plane.slope.x) + abs(plane.slope.y);
    const float own = band.coord.depth + unit * (march.bias / band.texel + kBiasTexels + 0.55 * steepness +
                                                 plane.slope_error * (1.5 * radius + 1));
    const float least_beneath = max(own + unit * ((length(plane.slope) + kLeastBeneathSlope) * radius + 1), floor);
    const vec2 slope = plane.slope * unit;
    const float low = depth_of(band, slab.low);
    const float high = depth_of(band, slab.high);
    const uint met_if_hidden = rays.beneath.y > slab.low && rays.beneath.x <= slab.high ? rays.over : 0;

    uint under = 0; // a caster in the slab or above it
    uint hidden = 0;
    uint over = 0;
    vec2 beneath = kEmptyRange;
    [[dont_unroll]] for (int batch = 0; batch < rays.batches; ++batch) {
        const bool is_fruitless = ((under & ~hidden) | over | met_if_hidden) == 0;
        if (slab.is_guess && batch == kFirstBatches && is_fruitless) return;
        const mat4x2 offsets = points_on_light(shape, batch, rays.noise);
        const vec4 found = sample_band(march, band, offsets);
        under = with_batch(under, greaterThan(found, max(own + slope * offsets, low)));
        hidden = with_batch(hidden, greaterThan(found, vec4(high)));
        bvec4 is_over;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            is_over[i] = all(bvec2(found[i] <= low, found[i] > least_beneath));
            beneath = mix(beneath, range_round(beneath, vec2(found[i])), bvec2(is_over[i]));
        }
        over = with_batch(over, is_over);
    }
    hidden &= under;
    const uint hits = (under & ~hidden) | (hidden & met_if_hidden);
    if ((hits & ~rays.blocked) != 0) rays.lowest = slab.middle;
    rays.blocked |= hits;
    rays.over = over | (rays.over & hidden);
    if (over != 0) rays.beneath = range_round(rays.beneath, heights_of(band, beneath));
}

#endif
