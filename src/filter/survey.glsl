// The blocker search: what the depth ranges say of the casters that a soft shadow's rays can reach, with no ray sent.
#ifndef GNOMON_FILTER_SURVEY_GLSL
#define GNOMON_FILTER_SURVEY_GLSL

#include "filter/bands.glsl"

// In texels toward the light. Lower casters could be the receiver itself, on a steep slope.
const float kLeastBlockerTexels = 12;

// All are heights.
struct BandSurvey {
    bool is_known;
    vec2 all;      // of everything there
    vec2 blockers; // of what is in the band
    float under;   // the greatest that is not above the band
};

// Rounding, and each level's own bias and detail, may put a caster at a band's foot in neither that nor the one below.
float foot_of(March march, Band band) {
    return band.low == 0 ? kContactHeight : 0.98 * band.low - 4 * march.spread * band.texel;
}

// `band` is in depths, as the survey still is.
void add_range(inout BandSurvey survey, vec2 band, vec2 range) {
    if (range.x > band.y) return;
    survey.under = max(survey.under, range.y);
    if (range.y > band.x) survey.blockers = range_round(survey.blockers, range);
}

DepthRanges ranges_at(March march, Band band, ivec2 texel, bool of_tile) {
    if (storage_of(march) != kImageLayer) return cell_ranges(entry_at(band.pages, texel), texel / kCellTexels);
    const uint page = layer_page_index(band.coord.view, page_of_texel(texel), textureSize(image_layers, 0).x);
    return unpack_ranges(
        layer_ranges[of_tile ? layer_tile_index(page, texel / kTileTexels) : layer_cell_index(page, texel / kCellTexels)]);
}

BandSurvey survey_band(March march, Band band) {
    const bool in_layer = storage_of(march) == kImageLayer;
    const float reach = in_layer ? band.high : kSoftTexels;
    const float foot = foot_of(march, band);
    const BandSurvey unknown = BandSurvey(false, vec2(kNoCaster, -kNoCaster), vec2(foot, band.high), band.high);
    if (!is_whole(march, band) || reach > 2 * kTileTexels) return unknown;

    const bool by_tile = in_layer && reach > kCellTexels;
    const int shift = findMSB(by_tile ? kTileTexels : kCellTexels);
    const Rect texels = texels_within(march, band, reach);
    const Rect cells = Rect(texels.low >> shift, texels.high >> shift);
    const vec2 depths = vec2(depth_of(band, foot), depth_of(band, band.high));
    BandSurvey survey = BandSurvey(true, kEmptyRange, kEmptyRange, kNoCaster);
    [[dont_unroll]] for (ivec2 cell = cells.low; cell.y <= cells.high.y; cell = next_in(cells, cell)) {
        const DepthRanges ranges = ranges_at(march, band, cell << shift, by_tile);
        survey.is_known = survey.is_known && !is_empty(whole_range(ranges));
        survey.all = range_round(survey.all, whole_range(ranges));
        add_range(survey, depths, ranges.lower);
        add_range(survey, depths, ranges.upper);
    }
    if (!survey.is_known) return unknown;
    const vec2 blockers = heights_of(band, survey.blockers);
    return BandSurvey(true, heights_of(band, survey.all), vec2(max(blockers.x, foot), min(blockers.y, band.high)),
                      heights_of(band, vec2(survey.under)).x);
}

// The height that the receiver's own surface may reach among the cells that a band's survey reads.
float own_height(March march, Band band) {
    const ReceiverPlane plane = march.query.plane;
    const float steepness = abs(plane.slope.x) + abs(plane.slope.y) + 2 * plane.slope_error;
    const float reach = storage_of(march) == kImageLayer ? 3 * band.high : (kSoftTexels + kCellTexels) * band.texel;
    return (steepness * reach + march.bias + kBiasTexels) * march.spread;
}

// A bit for each band, and what they come to.
struct Survey {
    uint readable;
    uint blocking; // have casters in them
    uint hiding;   // have casters above them, which may hide those
    float nearest; // the least height of any in a band
    bool is_dark;  // one band stops every ray,
    float cover;   // with casters from this height up
    bool is_known; // the ranges told of all bands
};

// Casters within `depth_margin` texels toward the light are not taken to make anything dark.
Survey survey_bands(March march, float depth_margin) {
    Survey survey = Survey(0, 0, 0, -kNoCaster, false, 0, true);
    const float least_cover = (depth_margin + march.bias + kLeastBlockerTexels) * march.spread;
    const uint count = storage_of(march) == kDensePages ? kClipmapViews - march.level : kMostBands;
    float low = 0;
    [[dont_unroll]] for (uint number = 0; number < count; ++number) {
        const Band band = band_at(march, number, low);
        if (!can_be_read(march, band)) {
            if (number == 0) break;
            continue;
        }
        const BandSurvey found = survey_band(march, band);
        survey.readable |= 1u << number;
        survey.is_known = survey.is_known && found.is_known;
        survey.is_dark = found.all.x > max(band.low, least_cover) && found.all.y <= band.high;
        survey.cover = found.all.x;
        if (found.all.y > band.high) survey.hiding |= 1u << number;
        if (!is_empty(found.blockers)) {
            survey.blocking |= 1u << number;
            survey.nearest = min(survey.nearest, found.blockers.x);
        }
        low = band.high;
        if (survey.is_dark || low >= march.top) break;
    }
    return survey;
}

#endif
