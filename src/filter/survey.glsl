// The blocker search: what the depth ranges say of the casters that a soft shadow's rays can reach, with no ray sent.
#ifndef GNOMON_FILTER_SURVEY_GLSL
#define GNOMON_FILTER_SURVEY_GLSL

#include "filter/bands.glsl"

// In texels toward the light. Lower casters could be the receiver itself, on a steep slope.
const float kLeastBlockerTexels = 12;

// A cell's ranges cannot tell a steep surface from low casters on it. Where they show no more than the receiver's own
// plane would, with a bump, all that may be there counts as contact, up to a limit.
const float kBumpHeight = 0.5;
const float kMostContactHeight = 4.5;

// Those that have no unit are heights.
struct Survey {
    bool is_known;
    vec2 all;      // of everything there
    vec2 blockers; // of what is in the band, and over the height of contact
    float under;   // the greatest that is not above the band
    float contact;
};

// Rounding, and each level's own bias and detail, may put a caster at a band's foot in neither that nor the one below.
float foot_of(March march, Band band) {
    return band.low == 0 ? kContactHeight : 0.98 * band.low - 4 * march.spread * band.texel;
}

// A survey in the making, in depths.
struct Search {
    vec2 band;
    vec3 own; // the most that a cell of the receiver's surface reaches: its slope, and its value at the view's corner
    Survey found;
    bool is_all_own;
};

void add_range(inout Search search, vec2 range, float own) {
    const bool reaches_band = range.x <= search.band.y;
    const bool is_in_band = reaches_band && range.y > search.band.x;
    search.found.under = reaches_band ? max(search.found.under, range.y) : search.found.under;
    search.found.blockers = is_in_band ? range_round(search.found.blockers, range) : search.found.blockers;
    search.is_all_own = search.is_all_own && !(is_in_band && range.y > own);
}

// `square` counts cells, or with `of_tile` tiles.
void add_square(inout Search search, March march, Band band, ivec2 square, bool of_tile) {
    DepthRanges ranges;
    if (storage_of(march) == kImageLayer) {
        const ivec2 page = square / (of_tile ? kPageTexels / kTileTexels : kPageCells);
        const uint index = layer_page_index(band.coord.view, page, textureSize(image_layers, 0).x);
        ranges =
            unpack_ranges(layer_ranges[of_tile ? layer_tile_index(index, square) : layer_cell_index(index, square)]);
    } else {
        ranges = cell_ranges(entry_at(band.pages, square * kCellTexels), square);
    }
    const float own = search.own.z + dot(search.own.xy, (vec2(square) + 0.5) * kCellTexels - band.coord.texel);
    search.found.is_known = search.found.is_known && !is_empty(whole_range(ranges));
    search.found.all = range_round(search.found.all, whole_range(ranges));
    add_range(search, ranges.lower, own);
    add_range(search, ranges.upper, own);
}

// Of a whole band. What it finds means nothing unless it is known.
Survey search_band(March march, Band band, float reach, float foot) {
    const bool in_layer = storage_of(march) == kImageLayer;
    const vec2 slope = march.query.plane.slope;
    const float cell_rise = (abs(slope.x) + abs(slope.y)) * kCellTexels * march.spread;
    const float contact = max(cell_rise + kBumpHeight, kContactHeight);
    const bool has_plane = band.low == 0 && march.extent == vec2(0) && contact <= kMostContactHeight;
    const float own = depth_of(band, 0.5 * cell_rise + kBumpHeight);
    Search search =
        Search(vec2(depth_of(band, foot), depth_of(band, band.high)), vec3(slope * band.coord.depth_per_texel, own),
               Survey(true, kEmptyRange, kEmptyRange, kNoCaster, 0), has_plane);

    // Four at a time, which is all of them for one receiver in a paged map.
    const bool by_tile = in_layer && reach > kCellTexels;
    const int shift = findMSB(by_tile ? kTileTexels : kCellTexels);
    const Rect texels = texels_within(march, band, reach);
    const Rect squares = Rect(texels.low >> shift, texels.high >> shift);
    const Rect quads =
        Rect(ivec2(0), !in_layer && march.extent == vec2(0) ? ivec2(0) : (squares.high - squares.low) >> 1);
    for (ivec2 quad = quads.low; quad.y <= quads.high.y; quad = next_in(quads, quad)) {
        [[unroll]] for (int i = 0; i < 4; ++i)
            add_square(search, march, band, min(squares.low + 2 * quad + place_in_quad(i), squares.high), by_tile);
    }
    const vec2 blockers = heights_of(band, search.found.blockers);
    const bool is_own = search.is_all_own && !is_empty(blockers);
    return Survey(search.found.is_known, heights_of(band, search.found.all),
                  is_own ? kEmptyRange : vec2(max(blockers.x, foot), min(blockers.y, band.high)),
                  heights_of(band, vec2(search.found.under)).x, is_own ? contact : kContactHeight);
}

Survey survey_band(March march, Band band) {
    const float reach = storage_of(march) == kImageLayer ? band.high : kSoftTexels;
    const float foot = foot_of(march, band);
    Survey survey = Survey(false, vec2(kNoCaster, -kNoCaster), vec2(foot, band.high), band.high, kContactHeight);
    if (is_whole(march, band) && reach <= 2 * kTileTexels) {
        const Survey found = search_band(march, band, reach, foot);
        if (found.is_known) survey = found;
    }
    return survey;
}

// Of the height of the casters. A receiver that would rise further within their penumbra gets little light.
const float kMostUphillShare = 0.3;

// Whether the band stops every ray, even ignoring the casters within `margin` texels toward the light. Uphill of a
// shadow, the receiver shows too. A slice has nothing far above its band, so the casters in that are taken to go on
// under any higher ones, as in slab.glsl.
bool is_covered(March march, Band band, Survey found, float margin) {
    const float uphill = min(length(march.query.plane.slope) * march.spread, kMostUphillShare) * found.all.y;
    const float least = (margin + march.bias + kLeastBlockerTexels) * march.spread + uphill;
    const float highest = storage_of(march) == kDensePages ? found.all.x : found.all.y;
    return found.all.x > max(band.low, least) && highest <= band.high;
}

#endif
