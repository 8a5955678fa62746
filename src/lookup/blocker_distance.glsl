// What a clipmap's depth ranges say of a few pixels, before anything is known of their surface.
#ifndef GNOMON_LOOKUP_BLOCKER_DISTANCE_GLSL
#define GNOMON_LOOKUP_BLOCKER_DISTANCE_GLSL

#include "lookup/visibility.glsl"

// Lower casters could be the receiver itself, on a steep slope.
const float kLeastBlockerTexels = 12;

// Casters at least this far toward the sun hide it from all points within `radius` of this one; negative if that is
// not certain.
float blocker_distance(uint camera, uint light, vec3 offset, float radius, float pixel_size) {
    const LevelSelection selected = select_clipmap_level(camera, light, point_in_air(offset, pixel_size, 0, false));
    if (selected.level >= kClipmapLevels) return -1;
    const MapCoord coord = map_coord(selected.query, selected.level);
    const float reach = radius * coord.scale + kPcfReach;
    if (reach > 0.5 * kCellTexels) return -1;
    const Rect texels = Rect(ivec2(floor(coord.texel - reach)), ivec2(floor(coord.texel + reach)));
    // A cell that was not marked has no known range, so the receiver masks need no check.
    const vec2 range = depth_range(corner_entries(kClipmapView, coord.view, texels, true), texels);
    const float lowest = range.x - coord.depth - radius * coord.scale;
    return is_known(range) && lowest > kLeastBlockerTexels ? lowest / coord.scale : -1;
}

#endif
