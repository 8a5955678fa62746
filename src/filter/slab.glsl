// The slabs that a soft shadow's rays cross, and how to read the casters' heights in one.
//
// Heights are counted from the receiver, in texels of its own map. At height h a ray is h * spread * (its place on the
// disc) to the side; that holds for local lights too, since their depths are 1 / z. Each slab is half as high as the
// one above, and is read from the map in which the disc is a few texels wide there.
#ifndef GNOMON_FILTER_SLAB_GLSL
#define GNOMON_FILTER_SLAB_GLSL

#include "filter/probe.glsl"

const int kLowestSlab = -1;

struct March {
    Probe probe;
    uint rung;
    Spot spot; // in that rung
    float spread;
    mat2 stretch; // of the disc, as the map sees it
};

struct Slab {
    float low;
    float high;
    uint rung;
    Spot spot;
    float texel;     // its texels' width in the receiver's
    float per_depth; // heights for each of its depths
    Rect texels;     // under the disc
    uvec4 entries;   // of the pages at those texels' corners
    bool paged;      // otherwise each ray has to find its own map
};

// The lowest slab that reaches up to `height`.
int slab_of(float spread, float height) {
    return max(int(floatBitsToUint(max(height * spread / kSoftTexels, 1e-3)) >> kLevelShift) - 126, kLowestSlab);
}

float top_of_slab(March march, int number) {
    return kSoftTexels * exp2(number) / march.spread;
}

// Returns whether the rung has all the pages under the disc.
bool find_pages(March march, inout Slab slab) {
    const uint kind = march.probe.kind;
    slab.spot = spot_of(march.probe, slab.rung);
    slab.texel = march.spot.scale / slab.spot.scale;
    slab.per_depth = kind == kLocalKind ? 1 / march.spot.unit : slab.texel;
    const float reach = slab.high * march.spread / slab.texel;
    if (kind == kCascadeKind || is_base_map(kind, slab.spot.view)) return false;

    const vec2 centre = clamp(slab.spot.texel, -kViewTexels, 2 * kViewTexels);
    const float most = min(reach, kSoftTexels);
    slab.texels = Rect(ivec2(floor(centre - most)), ivec2(floor(centre + most)));
    const Rect pages = pages_of(slab.texels);
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const Rect part = part_in_page(slab.texels, corner_of(pages, corner));
        if (corner != 0 && pages.low == pages.high) {
            slab.entries[corner] = slab.entries[0];
        } else {
            slab.entries[corner] = in_map(kind, slab.spot.view, part.low)
                                       ? complete_entry(kind, slab.spot.view, part, march.probe.marked)
                                       : 0;
        }
    }
    return reach < kSoftReach && all(notEqual(slab.entries, uvec4(0)));
}

Slab slab_at(March march, int number) {
    const uint kind = march.probe.kind;
    const uint last_rung = rung_count(march.probe) - 1;
    Slab slab;
    slab.high = top_of_slab(march, number);
    slab.low = number == kLowestSlab ? 0 : 0.5 * slab.high;
    slab.rung = kind == kCascadeKind ? march.rung : min(march.rung + max(number, 0), last_rung);
    for (;; ++slab.rung) {
        slab.paged = find_pages(march, slab) || (kind == kClipmapKind && slab.rung == last_rung);
        if (slab.paged || kind != kClipmapKind) return slab;
        march.probe.marked = false;
    }
}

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

bool is_paged(March march, Slab slab) {
    return march.probe.kind == kClipmapKind || (march.probe.kind == kLocalKind && slab.paged);
}

// These two are for paged slabs.
ivec2 sampled_texel(Slab slab, vec2 offset) {
    return clamp(ivec2(slab.spot.texel + offset / slab.texel), slab.texels.low, slab.texels.high);
}

vec2 sampled_offset(Slab slab, vec2 offset) {
    return (sampled_texel(slab, offset) + 0.5 - slab.spot.texel) * slab.texel;
}

float height_in(March march, Slab slab, vec2 offset) {
    if (!is_paged(march, slab)) return height_at(march, offset, slab.rung);
    const ivec2 texel = sampled_texel(slab, offset);
    const bvec2 crosses = notEqual(texel >> kPageShift, slab.texels.low >> kPageShift);
    const uvec2 row = crosses.y ? slab.entries.zw : slab.entries.xy;
    const uint entry = crosses.x ? row.y : row.x;
    return max((entry != 0 ? page_depth(entry, texel) : kNoCaster) - slab.spot.depth, -1e9) * slab.per_depth;
}

// The least and the greatest height under the disc; the first exceeds the second if the map does not know them.
vec2 height_range(March march, Slab slab) {
    if (!is_paged(march, slab)) return vec2(1, 0);
    const vec2 range = depth_range(slab.entries, slab.texels);
    return range.x <= range.y ? max(range - slab.spot.depth, -1e9) * slab.per_depth : range;
}

#endif
