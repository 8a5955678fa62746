// The bands of height that a soft sun's rays cross, and how to read the casters in one.
//
// A *height* over a receiver is measured by the radius that the light has there, in texels of the receiver's own level.
// So at height h a ray is h times its place on the light to the side. Each band is twice as high as the last, and is
// read from the level in which the light is a few texels wide there. A wide penumbra therefore costs few samples and
// few pages.
#ifndef GNOMON_FILTER_BANDS_GLSL
#define GNOMON_FILTER_BANDS_GLSL

#include "filter/contact.glsl"
#include "filter/light_shape.glsl"
#include "maps/read_depths.glsl"
#include "maps/slices.glsl"

const uint kMostBands = 24;

// The rays of one receiver, or of all those in a box.
struct March {
    ShadowQuery query;
    uint level;
    MapCoord coord; // in that level
    float spread;   // heights for each texel toward the light
    float top;      // no caster is higher
    float bias;     // casters up to this many texels toward the light are ignored
    vec2 extent;    // of the box, in texels each way; the query's point is in the middle of its underside
    bool is_in_foliage;
};

struct Band {
    float low;
    float high;
    uint level;
    MapCoord coord;
    float texel;     // its texels' width in the receiver's
    float per_depth; // heights for each of its depths
    bool is_whole;   // the level has all that the rays can reach; otherwise each has to find a map of its own
    PageQuad pages;
};

uint storage_of(March march) {
    return march.query.group.type.storage;
}

// Heights count from the receiver itself, as the slices do, and not from where its depth bias puts it.
March start_march(ShadowQuery query, uint level, uint light) {
    query.point.z -= query.plane.depth_bias;
    const MapCoord coord = sun_coord(view_of_level(query.group, level), query.point);
    const float spread = lights[light].size;
    const float top = (highest_caster(query.group) - query.point.z) * coord.scale * spread;
    return March(query, level, coord, spread, top, query.plane.depth_bias * coord.scale, vec2(0), false);
}

float depth_of(Band band, float height) {
    return band.coord.depth + height / band.per_depth;
}

vec2 heights_of(Band band, vec2 depths) {
    return (clamp(depths, -1e18, 1e18) - band.coord.depth) * band.per_depth;
}

// The band's texels within `reach` of the receivers.
Rect texels_within(March march, Band band, float reach) {
    const vec2 centre = clamp(band.coord.texel, -kViewTexels, 2 * kViewTexels);
    const vec2 size = march.extent / band.texel + reach;
    return Rect(ivec2(floor(centre - size)), ivec2(floor(centre + size)));
}

// The lowest that reaches up to a height, where each is twice as high as the last.
uint band_of(float height) {
    return uint(max(floor_log2(max(height, 1) / kSoftTexels) + 1, 0));
}

// A group with no more levels serves the higher bands from its last; cascades do not nest, so each serves all its own.
uint level_of_band(March march, uint number) {
    return storage_of(march) == kImageLayer ? march.level
                                            : min(march.level + number, level_count(march.query.group) - 1);
}

float top_of_band(March march, uint number) {
    const uint level = level_of_band(march, number);
    const bool is_coarse = storage_of(march) == kDensePages && level >= kClipmapLevels;
    return !is_coarse ? kSoftTexels * power_of(kExponentBias + number)
           : level == kClipmapViews - 1
               ? -kNoCaster
               : kSoftTexels * march.coord.scale / views[view_of_level(march.query.group, level)].texels_per_unit;
}

// With the busy levels of both.
Slice common_to(Slice a, Slice b) {
    return Slice(max(a.floor, b.floor), min(a.ceiling, b.ceiling), 0, a.busy_levels | b.busy_levels);
}

// What the slices of a whole band's pages have in common.
Slice slice_of(March march, Band band) {
    Slice all = kAllDepths;
    if (storage_of(march) == kDensePages && band.level < kClipmapLevels) {
        all = slice_of(band.pages.entries.x);
        if (band.pages.entries.x != band.pages.entries.w) {
            [[unroll]] for (int corner = 1; corner < 4; ++corner) all =
                common_to(all, slice_of(band.pages.entries[corner]));
        }
    }
    return all;
}

// Whether the pages hold all the casters of the band, and a little beyond it.
bool is_within_slices(March march, Band band) {
    const Slice slice = slice_of(march, band);
    return slice.floor <= depth_of(band, 0.9 * band.low) && depth_of(band, 1.05 * band.high) <= slice.ceiling;
}

// Without its pages. `low` is the top of the last band that could be read.
Band place_band(March march, uint number, float low) {
    Band band;
    band.low = low;
    band.high = top_of_band(march, number);
    band.level = level_of_band(march, number);
    band.coord = sun_coord(view_of_level(march.query.group, band.level), march.query.point);
    band.texel = march.coord.scale / band.coord.scale;
    band.per_depth = march.spread * band.texel;
    band.is_whole = false;
    band.pages = kNoPages;
    return band;
}

// How far aside rays may read, in the band's texels.
float reach_in(March march, Band band) {
    return storage_of(march) == kImageLayer ? band.high : soft_reach(storage_of(march)) - 1;
}

Band band_at(March march, uint number, float low) {
    const ViewType type = march.query.group.type;
    Band band = place_band(march, number, low);
    const Rect texels = texels_within(march, band, reach_in(march, band));
    if (type.storage == kImageLayer) {
        band.is_whole = in_map(type, band.coord.view, texels);
    } else {
        band.is_whole = find_page_quad(type, band.coord.view, texels, march.query.marked, band.pages);
    }
    if (type.storage == kDensePages && band.is_whole && !march.query.marked && band.level < kClipmapLevels)
        band.is_whole = is_within_slices(march, band);
    return band;
}

// A clipmap's band that is not whole is left to the next level, since slices keep rays from finding their own.
bool can_be_read(March march, Band band) {
    return band.high > band.low && (band.is_whole || storage_of(march) != kDensePages);
}

// Whether a march can start from this band.
bool has_point(March march, Band first) {
    if (storage_of(march) == kDensePages || first.is_whole) return first.is_whole;
    return in_map(kCascadeView, first.coord.view, texel_under(march.query, first.coord));
}

// Those above a march's first, a bit for each.
struct FarBands {
    uint readable; // with the first
    uint busy;     // may have casters
};

FarBands far_bands(March march, Band first) {
    const bool dense = storage_of(march) == kDensePages;
    const uint levels = dense ? kClipmapLevels - min(march.level, kClipmapLevels) : kMostBands;
    const uint reached = band_of(march.top) + 1;
    const uint all = low_bits(reached <= levels ? reached : dense ? kClipmapViews - march.level : kMostBands);
    if (!dense) return FarBands(all, all & ~1u);
    if (march.query.marked && reached <= levels) return FarBands(all, all & slice_of(march, first).busy_levels);

    uint readable = 1;
    float low = first.high;
    [[dont_unroll]] for (uint number = 1; number < kClipmapViews - march.level && low < march.top; ++number) {
        const Band band = band_at(march, number, low);
        if (!can_be_read(march, band)) continue;
        readable |= 1u << number;
        low = band.high;
    }
    return FarBands(readable, readable & ~1u);
}

Band band_among(March march, FarBands bands, uint number) {
    return band_at(march, number, number == 0 ? 0 : top_of_band(march, findMSB(bands.readable & low_bits(number))));
}

// The depth of the caster `offset` of the band's texels to the side, from its cascade or else the next one that has it.
float find_depth(March march, Band band, vec2 offset) {
    ShadowQuery query = march.query;
    query.point.xy += offset / band.coord.scale;
    for (uint level = band.level; level < level_count(query.group); ++level) {
        const MapCoord coord = sun_coord(view_of_level(query.group, level), query.point);
        const ivec2 texel = texel_under(query, coord);
        if (!in_map(kCascadeView, coord.view, texel)) continue;
        const float depth = layer_quad(coord.view, texel).x;
        return band.coord.depth + max(depth - coord.depth, -1e9) * (band.coord.scale / coord.scale);
    }
    return kNoCaster;
}

bool is_whole(March march, Band band) {
    return storage_of(march) == kDensePages || band.is_whole;
}

// Of a whole band.
float depth_in_band(March march, Band band, ivec2 texel) {
    return storage_of(march) == kImageLayer ? layer_quad(band.coord.view, texel).x
                                            : page_depth(entry_at(band.pages, texel), texel);
}

// In the order of place_in_quad(), from `first`.
vec4 quad_in_band(March march, Band band, ivec2 first) {
    vec4 depths = vec4(0);
    if (is_whole(march, band) && storage_of(march) == kImageLayer) {
        depths = layer_quad(band.coord.view, first);
    } else if (is_whole(march, band) && page_of_texel(first) == page_of_texel(first + 1)) {
        depths = page_quad(entry_at(band.pages, first), texel_in_page(first));
    } else {
        [[dont_unroll]] for (int i = 0; i < 4; ++i) {
            const ivec2 texel = first + place_in_quad(i);
            const float depth = is_whole(march, band) ? depth_in_band(march, band, texel)
                                                      : find_depth(march, band, texel + 0.5 - band.coord.texel);
            depths = vec4(depths.yzw, depth);
        }
    }
    return depths;
}

// `band` is the march's first.
Contact filter_contact(March march, Band band, float top) {
    const vec4 depths = quad_in_band(march, band, first_of_quad(band.coord));
    return filter_contact(march.query, band.coord, depths, march.spread, march.bias, top);
}

#endif
