// Which cascade a point gets.
#ifndef GNOMON_CASCADES_SELECT_CASCADE_GLSL
#define GNOMON_CASCADES_SELECT_CASCADE_GLSL

#include "filter/query.glsl"
#include "maps/page_table.glsl"

// The filter keeps one width in a cascade, so a point keeps its value for as long as it stays there.
const float kCascadeTexelWidth = 1.33;

// How far an offset is from the camera, as a set's splits measure it.
float split_distance(uint camera, uint set, vec3 offset) {
    const bool centred = (frame.cascade_sets[set].flags & kCascadesCentred) != 0;
    return centred ? length(offset) : dot(cameras[camera].axis.xyz, offset);
}

// The set's count, if it is past them all.
uint cascade_at(uint set, float distance) {
    // Counted, not searched for: lavapipe 22 gets the counter wrong when threads leave a loop in different turns.
    uint cascade = 0;
    for (uint i = 0; i < frame.cascade_sets[set].count; ++i)
        cascade += uint(distance >= frame.cascade_sets[set].slices[i].end);
    return cascade;
}

LevelSelection select_cascade(uint camera, uint light, Surface surface) {
    const uint set = sun_map_of(camera, light);
    const float distance = split_distance(camera, set, surface.offset);
    const uint cascade = cascade_at(set, distance);
    const CascadeSlice slice = frame.cascade_sets[set].slices[min(cascade, frame.cascade_sets[set].count - 1)];
    const bool blends = distance > slice.blend_start && distance < slice.end;
    const float blend = blends ? (distance - slice.blend_start) / (slice.end - slice.blend_start) : 0;
    return LevelSelection(sun_query(ViewGroup(kCascadeView, set), light, surface, true), cascade, kCascadeTexelWidth,
                          blend);
}

// From `cascade` on; at least the set's count, if there is none.
uint first_cascade_with_point(ShadowQuery query, uint cascade) {
    bool is_found = false;
    while (!is_found && cascade < level_count(query.group)) {
        const MapCoord coord = sun_coord(view_of_level(query.group, cascade), query.point);
        is_found = in_map(kCascadeView, coord.view, texel_under(query, coord));
        cascade += uint(!is_found);
    }
    return cascade;
}

// For all points within `radius` of one in light space. False unless they get one cascade, with no blend.
bool select_cascade_for_ball(uint camera, uint light, vec3 point, float radius, out LevelSelection selected) {
    const uint set = sun_map_of(camera, light);
    const vec3 offset = mat3(light_axis(light, 0), light_axis(light, 1), light_axis(light, 2)) * point;
    const float distance = split_distance(camera, set, offset);
    const uint cascade = cascade_at(set, distance - radius);
    selected = LevelSelection(query_round(ViewGroup(kCascadeView, set), point, true), cascade, kCascadeTexelWidth, 0);
    return cascade < frame.cascade_sets[set].count &&
           distance + radius < frame.cascade_sets[set].slices[cascade].blend_start;
}

#endif
