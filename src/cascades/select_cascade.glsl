// Which cascade a point gets.
#ifndef GNOMON_CASCADES_SELECT_CASCADE_GLSL
#define GNOMON_CASCADES_SELECT_CASCADE_GLSL

#include "filter/query.glsl"

// The filter keeps one width in a cascade, so a point keeps its value for as long as it stays there.
const float kCascadeTexelWidth = 1.33;

// Unit length: the way in which a point's distance, as its cascade is chosen by, grows fastest.
vec3 toward_further_cascades(uint camera, uint light, vec3 offset) {
    const bool centred = (frame.cascade_sets[sun_map_of(camera, light)].flags & kCascadesCentred) != 0;
    return centred ? offset / max(length(offset), 1e-30) : cameras[camera].axis.xyz;
}

LevelSelection select_cascade(uint camera, uint light, Surface surface) {
    const uint set = sun_map_of(camera, light);
    const uint count = frame.cascade_sets[set].count;
    const bool centred = (frame.cascade_sets[set].flags & kCascadesCentred) != 0;
    const float distance = centred ? length(surface.offset) : dot(cameras[camera].axis.xyz, surface.offset);
    // Counted, not searched for: lavapipe 22 gets the counter wrong when threads leave a loop in different turns.
    uint cascade = 0;
    for (uint i = 0; i < count; ++i) cascade += uint(distance >= frame.cascade_sets[set].slices[i].end);
    const CascadeSlice slice = frame.cascade_sets[set].slices[min(cascade, count - 1)];
    const bool blends = distance > slice.blend_start && distance < slice.end;
    const float blend = blends ? (distance - slice.blend_start) / (slice.end - slice.blend_start) : 0;
    return LevelSelection(sun_query(ViewGroup(kCascadeView, set), light, surface, true), cascade, kCascadeTexelWidth,
                          blend);
}

#endif
