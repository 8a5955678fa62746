// Soft shadows: rays toward the light's disc, marched through slabs from the light down to the receiver. A ray is
// blocked in a slab if the caster over it has its height there, so one sample a slab is enough, and most are empty.
// The idea is that of shadow map ray tracing (SMRT), with a level of the maps for each slab.
#ifndef GNOMON_FILTER_SOFT_SHADOW_GLSL
#define GNOMON_FILTER_SOFT_SHADOW_GLSL

#include "filter/slab.glsl"

const int kRays = 32;
const int kBatchRays = 4;          // are read together, so that their latencies overlap
const int kFirstRays = 12;         // if these agree, the rest are not asked
const float kLeastRayRadius = 0.5; // in texels: takes the place of the hard filter at contact

struct Rays {
    vec2 noise;
    int first; // those in use
    int stride;
    uint blocked;    // a bit for each; set for those that are not in use
    uint just_above; // those that passed just over a caster in the last slab
    float behind;    // the caster last seen near the middle, which is taken to go on under higher ones; 0: none
    float lowest;    // the foot of the lowest slab that blocked any
};

// Rays lie on a lattice in angle and area. In each turn through it they come from the rim inward, every third one.
vec2 ray_on_disc(int ray, vec2 noise) {
    const float angle = 6.2831853 * (fract(noise.x + 7.0 / kRays * ray) - 0.5);
    return vec2(cos(angle), sin(angle)) * sqrt(1 - (((ray * 3) & (kRays - 1)) + noise.y) / kRays);
}

Rays all_rays(vec2 noise) {
    return Rays(noise, 0, 1, 0, 0, 0, -kNoCaster);
}

// A host that wants noise gets one batch, with at least one ray that the far blockers let through.
Rays rays_under(FarBlockers far, March march, vec2 noise) {
    Rays rays = all_rays(far.blocked != 0 ? far.noise : noise);
    rays.blocked = far.blocked;
    rays.behind = far.behind * march.coord.scale;
    if (frame.noise_seed == 0) return rays;
    const int start = int(fract(7 * noise.y) * kRays) % kRays;
    rays.stride = kRays / kBatchRays;
    rays.first =
        (start + findLSB(~((rays.blocked >> start) | (rays.blocked << ((kRays - start) % kRays))))) % rays.stride;
    rays.blocked |= ~(0x01010101u << rays.first);
    return rays;
}

// Stands in for the range of heights where the map keeps none.
vec2 sampled_range(March march, Slab slab, vec2 noise) {
    vec2 range = kEmptyRange;
    [[dont_unroll]] for (int i = 0; i < kFirstRays; ++i) {
        const float height = height_in(march, slab, ray_on_disc(i, noise) * (slab.high * march.spread));
        range = vec2(min(range.x, height), max(range.y, height));
    }
    return range;
}

// Returns the rays that it blocks. `height` is a guess at its casters'; those that hit improve it for the later ones.
uint cross_slab(March march, Slab slab, float height, bool hides_caster, inout Rays rays) {
    const ReceiverPlane plane = march.query.plane;
    const vec2 steepness = abs(plane.slope) + plane.slope_error;
    // Unless the texel that a ray reads is known, the receiver may be higher there.
    const float least_caster =
        (is_paged(march, slab) ? 0.1 : 0.5) * slab.texel * (steepness.x + steepness.y) + kBiasTexels;
    // Near the receiver the disc is a few texels, and its rim says enough.
    const int first_rays = slab.high * march.spread < 1.5 * kSoftTexels ? kBatchRays : kFirstRays;
    // A ray that was just over one caster and is now under another has probably gone into the first.
    const uint blocked_if_covered = hides_caster ? ~0u : rays.just_above;
    uint hits = 0;
    rays.just_above = 0;
    [[dont_unroll]] for (int batch = rays.first; batch < kRays; batch += kBatchRays * rays.stride) {
        if (rays.stride == 1 && batch == first_rays && (hits == 0 || hits == low_bits(first_rays))) {
            rays.just_above |= rays.just_above == low_bits(first_rays) ? ~0u : 0;
            return hits == 0 ? 0 : ~0u;
        }
        vec4 found;
        vec4 least;
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            const vec2 offset = march.stretch * ray_on_disc(batch + i * rays.stride, rays.noise) *
                                max(height * march.spread, kLeastRayRadius);
            const vec2 rise = rise_along_axes(plane, is_paged(march, slab) ? sampled_offset(slab, offset) : offset);
            found[i] = height_in(march, slab, offset);
            least[i] = rise.x + rise.y + least_caster;
        }
        [[unroll]] for (int i = 0; i < kBatchRays; ++i) {
            const uint bit = 1u << (batch + i * rays.stride);
            const float caster = found[i] > least[i] ? found[i] : 0;
            if (found[i] > slab.high) {
                hits |= blocked_if_covered & bit;
            } else if (caster > slab.low) {
                height = mix(height, caster, hits == 0 ? 1 : 0.25);
                hits |= bit;
            } else {
                if ((rays.blocked & bit) == 0) rays.behind = caster;
                if (caster > 0.5 * slab.low) rays.just_above |= bit;
            }
        }
    }
    return hits;
}

// From `top`, the greatest height that a caster can have, down through the slab numbered `last`.
void cross_slabs(March march, float top, int last, inout Rays rays) {
    const ReceiverPlane plane = march.query.plane;
    for (int number = slab_of(march.spread, top); number >= last && rays.blocked != ~0u; --number) {
        const Slab slab = slab_at(march, number);
        vec2 range = height_range(march, slab);
        const bool exact = is_known(range);
        if (!exact) range = sampled_range(march, slab, rays.noise);
        if (range.y <= slab.low) {
            if (exact) number = min(number, slab_of(march.spread, range.y) + 1);
            rays.just_above = 0;
            continue;
        }
        const bool hides_caster = rays.behind > slab.low && rays.behind <= slab.high && number > kLowestSlab;
        if (range.x > slab.high && !hides_caster && rays.just_above == 0) {
            if (exact) number = min(number, slab_of(march.spread, rays.behind) + int(rays.behind > 0));
            continue;
        }
        const float own_rise =
            (length(plane.slope) + plane.slope_error) * (slab.high * march.spread + slab.texel) + kBiasTexels;
        const bool covered = range.x > max(slab.low, own_rise) && (range.y <= slab.high || hides_caster);
        const uint hits =
            covered ? ~0u : cross_slab(march, slab, clamp(range.y, slab.low, slab.high), hides_caster, rays);
        if ((hits & ~rays.blocked) != 0) rays.lowest = slab.low;
        rays.blocked |= hits;
    }
}

// The share of the rays not yet blocked that get through.
float trace_rays(March march, float top, Rays rays) {
    const int open = bitCount(~rays.blocked);
    // The receiver itself hides the part of the disc that is under its horizon.
    const ReceiverPlane plane = march.query.plane;
    if (plane.slope_error == 0 && length(plane.slope * march.stretch) * march.spread > 1) {
        for (int ray = rays.first; ray < kRays; ray += rays.stride) {
            const vec2 offset = march.stretch * ray_on_disc(ray, rays.noise) * march.spread;
            rays.blocked |= uint(dot(plane.slope, offset) > 1) << ray;
        }
    }
    cross_slabs(march, top, kLowestSlab, rays);
    return float(bitCount(~rays.blocked)) / open;
}

float filter_soft(ShadowQuery query, uint level, uint light, Surface surface) {
    March march = March(query, level, map_coord(query, level), lights[light].size, mat2(1));
    if (depth_in(query.group.type, march.coord.view, texel_under(query, march.coord), query.marked) == kUnknownDepth)
        return kNotInMap;
    float top;
    if (is_perspective(query)) {
        // The disc faces the receiver, so away from the face's axis the map sees it drawn out.
        const float widest_tangent = 0.5;
        const float squared = dot(query.point.xy, query.point.xy);
        const float longest = sqrt(1 + squared);
        march.stretch = (mat2(1) + outerProduct(query.point.xy, query.point.xy) / (1 + longest)) / longest;
        march.spread *= query.point.z * longest;
        top = widest_tangent * march.coord.scale / march.spread;
    } else {
        top = min(highest_caster(query.group) - query.point.z, surface.far_blockers.base) * march.coord.scale;
    }
    return surface.far_blockers.visible *
           trace_rays(march, top, rays_under(surface.far_blockers, march, surface.noise));
}

#endif
