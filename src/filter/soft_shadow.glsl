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
const int kFirstRays = 12; // if these agree, the rest are not asked
const int kNoisyRays = 4;
const int kLowestSlab = -2;
const float kLeastRayRadius = 1; // in texels: takes the place of the hard filter at contact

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

// The first rays are on the rim, where an edge comes into view, and round the middle. The rest fill the disc evenly.
vec2 ray_on_disc(int ray, int count, vec2 noise) {
    const float angle = 6.2831853 * fract(noise.x + 0.381966 * ray);
    return vec2(cos(angle), sin(angle)) * sqrt(1 - (ray + noise.y) / count);
}

// The least and the greatest height within `radius` texels, which in `rung` are at most kSoftTexels.
vec2 height_range(March march, float radius, uint rung, vec2 noise, out bool exact) {
    const Spot spot = spot_of(march.probe, rung);
    exact = march.probe.kind != kCascadeKind && !is_base_map(march.probe.kind, spot.view);
    vec2 range = vec2(-kNoCaster, kNoCaster);
    if (exact) {
        const float reach = min(radius * spot.scale / march.spot.scale, kSoftTexels);
        const vec2 centre = clamp(spot.texel, -kViewTexels, 2 * kViewTexels);
        const ivec4 cells = ivec4(floor(vec4(centre - reach, centre + reach) / kCellTexels));
        [[unroll]] for (int corner = 0; corner < 4; ++corner) {
            const vec2 cell =
                cell_range(march.probe.kind, spot.view, mix(cells.xy, cells.zw, bvec2(corner & 1, corner & 2)));
            exact = exact && cell.x <= cell.y;
            range = vec2(min(range.x, cell.x), max(range.y, cell.y));
        }
        const float per_depth = march.probe.kind == kLocalKind ? 1 / march.spot.unit : march.spot.scale / spot.scale;
        if (exact) return max(range - spot.depth, -1e9) * per_depth;
        range = vec2(-kNoCaster, kNoCaster);
    }
    for (int i = 0; i < kFirstRays; ++i) {
        const float height = height_at(march, ray_on_disc(i, kFirstRays, noise) * radius, rung);
        range = vec2(min(range.x, height), max(range.y, height));
    }
    return range;
}

// The lowest slab that reaches up to `height`.
int slab_of(March march, float height) {
    return max(int(ceil(log2(max(height * march.spread / kSoftTexels, 1e-3)))), kLowestSlab);
}

// `top` is the greatest height that a caster can have.
float filter_soft(March march, float top, vec2 noise) {
    const Footing footing = march.probe.footing;
    const int count = frame.noise_seed != 0 ? kNoisyRays : kRays;
    const uint all_rays = ~0u >> 32 - count;
    uint blocked = 0;
    float behind = kNoCaster; // the caster last seen near the middle, which is taken to go on under higher ones

    // The receiver itself hides the part of the disc that is under its horizon.
    if (footing.doubt == 0 && length(footing.slope * march.stretch) * march.spread > 1) {
        for (int ray = 0; ray < count; ++ray) {
            blocked |= uint(dot(footing.slope, march.stretch * ray_on_disc(ray, count, noise)) * march.spread > 1)
                       << ray;
        }
    }

    for (int slab = slab_of(march, top); slab >= kLowestSlab && blocked != all_rays; --slab) {
        const float radius = kSoftTexels * exp2(slab);
        const float high = radius / march.spread;
        const float low = slab == kLowestSlab ? 0 : 0.5 * high;
        const uint rung =
            march.probe.kind == kCascadeKind ? march.rung : min(march.rung + max(slab, 0), rung_count(march.probe) - 1);
        bool exact;
        const vec2 range = height_range(march, radius, rung, noise, exact);
        const bool hides_caster = behind > low && behind <= high && slab > kLowestSlab;
        if (range.y <= low) {
            if (exact && slab > kLowestSlab) slab = min(slab, slab_of(march, range.y) + 1);
            continue;
        }
        if (range.x > high && !hides_caster) continue;
        const float texel = march.spot.scale / spot_of(march.probe, rung).scale;
        const float floor_there = (length(footing.slope) + footing.doubt) * (radius + texel) + kBiasTexels;
        if (range.x > max(low, floor_there) && (range.y <= high || hides_caster)) return 0;

        float height = clamp(range.y, low, high);
        uint hits = 0;
        uint asked = 0;
        float seen = behind;
        for (int turn = 0; turn < count; ++turn) {
            // Every third ray comes first.
            const int ray = count == kRays ? turn * 3 % kRays : turn;
            if (turn == kFirstRays && (hits == 0 || hits == asked) && bitCount(asked) == kFirstRays) {
                hits = hits == 0 ? 0 : all_rays;
                break;
            }
            if ((blocked >> ray & 1) != 0) continue;
            const vec2 offset =
                march.stretch * ray_on_disc(ray, count, noise) * max(height * march.spread, kLeastRayRadius);
            const float found = height_at(march, offset, rung);
            const vec2 rise = rise_along_axes(footing, offset) + 0.5 * texel * (abs(footing.slope) + footing.doubt);
            const bool is_caster = found > rise.x + rise.y + kBiasTexels;
            const bool hit = is_caster && found > low && found <= high;
            if (hit) height = mix(height, found, hits == 0 ? 1 : 0.25);
            if (found <= low) seen = is_caster ? found : kNoCaster;
            hits |= uint(hit || (found > high && hides_caster)) << ray;
            asked |= 1u << ray;
        }
        blocked |= hits;
        behind = seen;
    }
    return 1 - float(bitCount(blocked)) / count;
}

#endif
