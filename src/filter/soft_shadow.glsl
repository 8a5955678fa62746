// Soft shadows: rays toward the light's disc, marched through the maps from the light down to the receiver.
//
// Heights are counted from the receiver, in texels of its own map. At height h a ray is h * spread * (its place on the
// disc) to the side; that holds for local lights too, since their depths are 1 / z. The march is cut into slabs, each
// half as high as the last and read from the map in which the disc is a few texels wide there. A ray is blocked in a
// slab if the caster over it has its height in that slab, so one sample a slab is enough, and most slabs are empty.
#ifndef GNOMON_FILTER_SOFT_SHADOW_GLSL
#define GNOMON_FILTER_SOFT_SHADOW_GLSL

#include "filter/probe.glsl"

const int kRays = 32;
const int kFirstRays = 11; // every third: if these agree, the rest are not asked
const int kNoisyRays = 4;
const int kLowestSlab = -2;
const float kLeastRayRadius = 0.6; // in texels: takes the place of the hard filter at contact

struct March {
    Probe probe;
    uint rung;
    Spot spot; // in that rung
    float spread;
    mat2 stretch; // of the disc, as the map sees it
};

// The height of the caster `offset` texels to the side, read from `rung` or else the next one that has it.
float height_at(March march, vec2 offset, uint rung) {
    Probe probe = march.probe;
    probe.point.xy += offset / march.spot.scale;
    float rescale = 1;
    if (probe.kind == kLocalKind) {
        const vec3 direction = from_face(vec3(probe.point.xy, 1), probe.family % kLightFaces);
        probe.family = face_toward(probe.family / kLightFaces, direction);
        const vec3 turned = to_face(direction, probe.family % kLightFaces);
        probe.point.xy = turned.xy / turned.z;
        rescale = turned.z;
    }
    for (; rung < rung_count(probe); ++rung) {
        const Spot spot = spot_of(probe, rung);
        const float depth = depth_in(probe.kind, spot.view, texel_under(probe, spot), probe.marked);
        if (depth == kUnknown) continue;
        if (probe.kind == kLocalKind) return max(depth * rescale - spot.depth, -spot.depth) / march.spot.unit;
        return max(depth - spot.depth, -1e9) * (march.spot.scale / spot.scale);
    }
    return kNoCaster;
}

// Rays lie on a lattice in angle and area. In each turn through it they come from the rim inward, every third one.
const int kRayStride = 7;

float ray_radius(int ray, int count, vec2 noise) {
    return sqrt(1 - ((ray * 3 & count - 1) + noise.y) / count);
}

vec2 at_angle(float angle) {
    return vec2(cos(angle), sin(angle));
}

vec2 ray_on_disc(int ray, int count, vec2 noise) {
    return at_angle(6.2831853 * (fract(noise.x + float(kRayStride * ray) / count) - 0.5)) *
           ray_radius(ray, count, noise);
}

// The lowest slab that reaches up to `height`.
int slab_of(float spread, float height) {
    return max(int(floatBitsToUint(max(height * spread / kSoftTexels, 1e-3)) >> kLevelShift) - 126, kLowestSlab);
}

// One slab, and the map that it is read from.
struct Slab {
    float low;
    float high;
    uint rung;
    Spot spot;
    float texel;     // its texels' width in the receiver's
    float per_depth; // heights for each of its depths
    uint entry;      // of the page table, if one page holds the whole disc and all its casters; otherwise 0
};

float top_of_slab(March march, int number) {
    return kSoftTexels * exp2(number) / march.spread;
}

Slab slab_at(March march, int number) {
    Slab slab;
    slab.high = top_of_slab(march, number);
    slab.low = number == kLowestSlab ? 0 : 0.5 * slab.high;
    slab.rung =
        march.probe.kind == kCascadeKind ? march.rung : min(march.rung + max(number, 0), rung_count(march.probe) - 1);
    slab.spot = spot_of(march.probe, slab.rung);
    slab.texel = march.spot.scale / slab.spot.scale;
    slab.per_depth = march.probe.kind == kLocalKind ? 1 / march.spot.unit : slab.texel;
    slab.entry = 0;
    return slab;
}

uint entry_of_disc(March march, Slab slab) {
    const float reach = slab.high * march.spread / slab.texel;
    const ivec4 corners = ivec4(floor(clamp(vec4(slab.spot.texel - reach, slab.spot.texel + reach), -1, kViewTexels)));
    if (march.probe.kind == kCascadeKind || is_base_map(march.probe.kind, slab.spot.view) ||
        corners.xy >> kPageShift != corners.zw >> kPageShift)
        return 0;
    const uint entry = entry_at(march.probe.kind, slab.spot.view, corners.xy);
    return march.probe.marked || pool_page(entry, kDynamicLayer) == 0 ? entry : 0;
}

float height_in(March march, Slab slab, vec2 offset) {
    if (slab.entry == 0) return height_at(march, offset, slab.rung);
    return max(page_depth(slab.entry, ivec2(slab.spot.texel + offset / slab.texel)) - slab.spot.depth, -1e9) *
           slab.per_depth;
}

// The least and the greatest height under a slab's disc. Where the map keeps no ranges, a few samples stand in.
vec2 height_range(March march, Slab slab, vec2 noise, out bool exact) {
    const float radius = slab.high * march.spread;
    vec2 range = depth_range(march.probe.kind, slab.spot, min(radius / slab.texel, kSoftTexels));
    exact = range.x <= range.y;
    if (exact) return max(range - slab.spot.depth, -1e9) * slab.per_depth;
    range = vec2(-kNoCaster, kNoCaster);
    for (int i = 0; i < kFirstRays; ++i) {
        const float height = height_at(march, ray_on_disc(i, kRays, noise) * radius, slab.rung);
        range = vec2(min(range.x, height), max(range.y, height));
    }
    return range;
}

struct Rays {
    int count;
    vec2 noise;
    uint blocked; // a bit for each
    float behind; // the caster last seen near the middle, which is taken to go on under higher ones; 0: none
};

Rays rays_under(Canopy canopy, March march, vec2 noise) {
    return Rays(frame.noise_seed != 0 ? kNoisyRays : kRays, noise, canopy.blocked, canopy.behind * march.spot.scale);
}

uint all_of(Rays rays) {
    return ~0u >> 32 - rays.count;
}

// `height` is a guess at the casters' in this slab; the rays that hit them improve it for the later ones.
void cross_slab(March march, Slab slab, float height, bool hides_caster, inout Rays rays) {
    const Footing footing = march.probe.footing;
    const vec2 steepness = abs(footing.slope) + footing.doubt;
    const float least_caster = 0.5 * slab.texel * (steepness.x + steepness.y) + kBiasTexels;
    uint hits = 0;
    uint asked = 0;
    const vec2 turn = at_angle(6.2831853 * (kRayStride % rays.count) / rays.count);
    vec2 direction = at_angle(6.2831853 * (rays.noise.x - 0.5));
    // Near the receiver the disc is a few texels, and its rim says enough.
    const int first_rays = slab.high * march.spread < kSoftTexels ? kFirstRays / 2 : kFirstRays;
    for (int ray = 0; ray < rays.count; ++ray, direction = mat2(turn, -turn.y, turn.x) * direction) {
        if (ray == first_rays && (hits == 0 || hits == asked) && bitCount(asked) == first_rays) {
            hits = hits == 0 ? 0 : ~0u;
            break;
        }
        if ((rays.blocked >> ray & 1) != 0) continue;
        const vec2 offset = march.stretch * direction *
                            (ray_radius(ray, rays.count, rays.noise) * max(height * march.spread, kLeastRayRadius));
        const float found = height_in(march, slab, offset);
        const vec2 rise = rise_along_axes(footing, offset);
        const bool is_caster = found > rise.x + rise.y + least_caster;
        const bool hit = is_caster && found > slab.low && found <= slab.high;
        if (hit) height = mix(height, found, hits == 0 ? 1 : 0.25);
        if (found <= slab.low) rays.behind = is_caster ? found : 0;
        hits |= uint(hit || (found > slab.high && hides_caster)) << ray;
        asked |= 1u << ray;
    }
    rays.blocked |= hits & all_of(rays);
}

// From `top`, the greatest height that a caster can have, down through the slab numbered `last`.
void cross_slabs(March march, float top, int last, inout Rays rays) {
    const Footing footing = march.probe.footing;
    for (int number = slab_of(march.spread, top); number >= last && rays.blocked != all_of(rays); --number) {
        Slab slab = slab_at(march, number);
        bool exact;
        const vec2 range = height_range(march, slab, rays.noise, exact);
        if (range.y <= slab.low) {
            if (exact) number = min(number, slab_of(march.spread, range.y) + 1);
            continue;
        }
        const bool hides_caster = rays.behind > slab.low && rays.behind <= slab.high && number > kLowestSlab;
        if (range.x > slab.high && !hides_caster) {
            if (exact) number = min(number, slab_of(march.spread, rays.behind) + int(rays.behind > 0));
            continue;
        }
        const float own_rise =
            (length(footing.slope) + footing.doubt) * (slab.high * march.spread + slab.texel) + kBiasTexels;
        if (range.x > max(slab.low, own_rise) && (range.y <= slab.high || hides_caster)) {
            rays.blocked = all_of(rays);
            continue;
        }
        slab.entry = entry_of_disc(march, slab);
        cross_slab(march, slab, clamp(range.y, slab.low, slab.high), hides_caster, rays);
    }
}

float filter_soft(March march, float top, Rays rays) {
    // The receiver itself hides the part of the disc that is under its horizon.
    const Footing footing = march.probe.footing;
    if (footing.doubt == 0 && length(footing.slope * march.stretch) * march.spread > 1) {
        for (int ray = 0; ray < rays.count; ++ray) {
            const vec2 offset = march.stretch * ray_on_disc(ray, rays.count, rays.noise) * march.spread;
            rays.blocked |= uint(dot(footing.slope, offset) > 1) << ray;
        }
    }
    cross_slabs(march, top, kLowestSlab, rays);
    return 1 - float(bitCount(rays.blocked)) / rays.count;
}

#endif
