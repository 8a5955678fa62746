// The bands that a lamp's rays cross, and the blocker search in each. As with a sun, each band is twice as high as the
// last, and is read from the mip in which the lamp is a few texels wide. The last mip serves all that is left: in the
// receiver's own face as long as the rays stay inside that, and then in the whole cube.
#ifndef GNOMON_FILTER_LAMP_BANDS_GLSL
#define GNOMON_FILTER_LAMP_BANDS_GLSL

#include "filter/lamp.glsl"

// The last mip is surveyed for this many bands.
const uint kLastMipBands = 2;

// A ray that runs along a wall stays just over it. So the ratio of a caster that blocks it is at least this share of
// the ray's own.
const float kLeastMetShare = 0.87;

const float kAnyRatio = 1e18;

struct LampBand {
    float top;    // a ratio
    float focal;  // of its mip
    bool is_cube; // and so has none of the rest
    float middle; // of its view
    Rect texels;
    PageQuad pages;
};

float ratio_of_height(LampRays rays, uint mip, float height) {
    return height / (rays.spread * mip_focal(light_of_face(rays.face), mip));
}

bool has_ceiling(LampRays rays, LampBand band) {
    return band.focal > mip_focal(light_of_face(rays.face), kLastMip);
}

// Bands are numbered as their mips are. Returns false if this one has to be left to the next.
bool find_lamp_band(LampRays rays, uint number, out LampBand band) {
    const uint light = light_of_face(rays.face);
    const uint mip = min(number, kLastMip);
    const uint view = view_of_mip(rays.face, mip);
    band.focal = mip_focal(light, mip);
    // Perspective may spread the rays a little wider than their height.
    const float reach = kSoftTexels * (1 << (number - mip));
    band.top = ratio_of_height(rays, mip, 0.999 * reach / (1 + reach / band.focal));
    band.middle = mip_texels(mip) / 2;
    band.is_cube = false;
    band.pages = kNoPages;
    const vec2 centre = rays.point.xy * band.focal + band.middle;
    band.texels = Rect(ivec2(floor(centre - reach)), ivec2(floor(centre + reach)));
    bool is_whole =
        number < kLastMip + kLastMipBands && find_page_quad(kFaceView, view, band.texels, rays.marked, band.pages);
    if (is_whole && !rays.marked && mip < kLastMip) {
        float ceiling = kHuge;
        [[unroll]] for (int i = 0; i < 4; ++i) ceiling = min(ceiling, slice_of(band.pages.entries[i]).ceiling);
        is_whole = ceiling >= lamp_ceiling(light, mip, rays.point.z);
    }
    if (!is_whole && mip == kLastMip) {
        band.top = kAnyRatio;
        band.is_cube = true;
        if (page_table[slot_of_last_mip(rays.face)] == 0) band.focal = mip_focal(light, kBaseMip);
    }
    return is_whole || band.is_cube;
}

// The greatest ratio at which any ray is under a plane.
float highest_under(LampRays rays, vec3 plane) {
    const float steepness = most_on_lamp(rays.is_round, plane * rays.edges);
    return steepness < 0.99 ? (dot(plane, origin_of(rays)) - 1) / (1 - steepness) : kAnyRatio;
}

// No ray meets a caster at a greater ratio. Each face is taken to be filled at the depth of its nearest one.
float highest_round_lamp(LampRays rays) {
    const uint light = light_of_face(rays.face);
    const bool has_back = lights[light].shape != kRectangle;
    const vec3 point = from_face_axes(origin_of(rays), side_of_face(rays.face)) / rays.point.z;
    float highest = 0;
    [[unroll]] for (uint side = 0; side < kLightFaces; ++side) {
        const uint entry = page_table[slot_of_last_mip(face_of_side(light, side))];
        const vec4 tiles = entry != 0 ? greatest_tile_depths(entry) : vec4(kAnyRatio);
        const float depth =
            max(has_back || side == kFrontSide ? largest(tiles) : largest(side < 4 ? tiles.zw : tiles.yw), 0);
        const float room = 1 - depth * lights[light].size;
        const float ratio = room > 0.01 ? (depth * to_face_axes(point, side).z - 1) / room : kAnyRatio;
        if (has_bit(lights[light].busy_sides, side) && (side != kBackSide || has_back)) highest = max(highest, ratio);
    }
    return highest;
}

// All are ratios.
struct LampSurvey {
    vec2 all;      // of everything there
    vec2 blockers; // of what a ray may meet in the band
};

// Not for the cube. `foot` is the band's. Casters down to `least` count as if they were there.
LampSurvey survey_lamp_band(LampRays rays, LampBand band, float foot, float least) {
    const float z = 1 / rays.point.z;
    // A caster's ratio follows its depth, but also how far along the face's axis the ray has come.
    const float lean = band.top * most_on_lamp(rays.is_round, vec2(rays.edges[0].z, rays.edges[1].z));
    const vec2 scales = z * vec2(1 - lean, 1 + lean);
    const Rect cells = Rect(band.texels.low / kCellTexels, band.texels.high / kCellTexels);
    const vec2 centre = rays.point.xy * band.focal + band.middle;
    const float ratio_per_texel = (1 - lean) / (rays.spread * band.focal);
    LampSurvey found = LampSurvey(kEmptyRange, kEmptyRange);
    const Rect quads = Rect(ivec2(0), (cells.high - cells.low) >> 1);
    ivec2 quad = quads.low;
    do {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            const ivec2 cell = min(cells.low + 2 * quad + place_in_quad(i), cells.high);
            const uint entry = entry_at(band.pages, cell * kCellTexels);
            const vec4 ratios =
                clamp(pool_ranges[pool_cell_index(summarised_page(entry), cell)] * scales.xyxy, 0, kAnyRatio) - 1;
            const float highest = highest_under(rays, cell_lid(entry, cell) * z);
            found.all = range_round(found.all, vec2(ratios.x, min(ratios.w, highest)));
            // Lower down, no ray has come as far aside as the cell.
            const vec2 gap = max(abs((vec2(cell) + 0.5) * kCellTexels - centre) - 0.5 * kCellTexels, 0);
            const float lowest = max(least, kLeastMetShare * ratio_per_texel * largest(gap));
            [[unroll]] for (int part = 0; part < 2; ++part) {
                const vec2 range =
                    vec2(max(ratios[2 * part], lowest), min(ratios[2 * part + 1], min(highest, band.top)));
                found.blockers = is_empty(range) ? found.blockers : range_round(found.blockers, max(range, foot));
            }
        }
        quad = next_in(quads, quad);
    } while (quad.y <= quads.high.y);
    return found;
}

#endif
