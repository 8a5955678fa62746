// What the ranges of depth in a clipmap's cells say of a few pixels, before anything is known of their surface.
#ifndef GNOMON_FILTER_SURVEY_GLSL
#define GNOMON_FILTER_SURVEY_GLSL

#include "filter/visibility.glsl"

// Casters at least this far toward the sun hide it from all points within `radius` of this one; negative if that is
// not certain.
float cover_in_clipmap(uint camera_index, uint light, vec3 offset, float radius, float pixel) {
    // Lower casters could be the receiver itself, on a steep slope.
    const float least_cover_texels = 12;
    const Aim aim = aim_at_clipmap(camera_index, light, point_in_air(offset, pixel, 0, false));
    if (aim.rung >= kLevels) return -1;
    const Spot spot = spot_of(aim.probe, aim.rung);
    const float reach = radius * spot.scale + kHardReach;
    if (reach > 0.5 * kCellTexels) return -1;
    const Rect texels = Rect(ivec2(floor(spot.texel - reach)), ivec2(floor(spot.texel + reach)));
    uvec4 entries;
    [[unroll]] for (int corner = 0; corner < 4; ++corner) {
        const bool same = corner != 0 && pages_of(texels).low == pages_of(texels).high;
        entries[corner] = same ? entries[0] : entry_at(kClipmapKind, spot.view, corner_of(texels, corner));
    }
    const vec2 range = depth_range(entries, texels);
    const float lowest = range.x - spot.depth - radius * spot.scale;
    return range.x <= range.y && lowest > least_cover_texels ? lowest / spot.scale : -1;
}

#endif
