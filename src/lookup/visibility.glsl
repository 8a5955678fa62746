// How much of a light reaches a surface: its technique selects a level, and a filter reads it.
#ifndef GNOMON_LOOKUP_VISIBILITY_GLSL
#define GNOMON_LOOKUP_VISIBILITY_GLSL

#include "cascades/select_cascade.glsl"
#include "filter/pcf.glsl"
#include "filter/soft_shadow.glsl"
#include "filter/variance.glsl"
#include "lookup/attempts.glsl"

LevelSelection select_level(uint light_kind, uint camera, uint light, Surface surface) {
    if (light_kind == kVirtualSun) return select_clipmap_level(camera, light, surface);
    if (light_kind == kLocalLight) return select_face_mip(camera, light, surface);
    return select_cascade(camera, light, surface);
}

// These three are from the first level that has the point, of those from `attempt` on; lit if none has.
Shadow soft_shadow_from(LevelSelection selected, uint attempt, uint light, Surface surface) {
    uint level = 0;
    PageQuad pages = kNoPages;
    bool is_whole = false;
    bool is_found = false;
    for (; !is_found && attempt < attempt_count(selected); ++attempt) {
        level = level_to_try(selected, attempt);
        const March march = start_march(query_in(selected, level), level, light);
        const Band first = band_at(march, 0, 0);
        pages = first.pages;
        is_whole = first.is_whole;
        is_found = has_point(march, first);
    }
    if (!is_found) return plain_shadow(1);

    // Worked out again, since all that leaves a loop takes registers twice.
    const March march = start_march(query_in(selected, level), level, light);
    Band first = place_band(march, 0, 0);
    first.pages = pages;
    first.is_whole = is_whole;
    return filter_soft(march, first, surface);
}

Shadow hard_shadow_from(LevelSelection selected, uint attempt) {
    uint level;
    Taps taps;
    for (;; ++attempt) {
        if (attempt >= attempt_count(selected)) return plain_shadow(1);
        level = level_to_try(selected, attempt);
        if (find_taps(query_in(selected, level), level, taps)) break;
    }
    return filter_pcf(selected.query, taps, gather_taps(selected.query.group.type.storage, taps),
                      texel_width_in(selected, level));
}

Shadow variance_shadow_from(LevelSelection selected, uint attempt, float pixel_size) {
    const uint level = first_cascade_with_point(selected.query, selected.level + attempt);
    return plain_shadow(level < level_count(selected.query.group) ? filter_variance(selected.query, level, pixel_size)
                                                                  : 1);
}

// Settles a shadow's doubt. It selects the level again, so that nothing need be kept while the rays are sent.
bool is_under_ceiling(uint light_kind, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    return selected.level < level_count(selected.query.group) &&
           creases_at(selected.query, selected.level).under_ceiling;
}

// Of a local light with no size.
Shadow find_local_shadow(uint camera, uint light, Surface surface) {
    return hard_shadow_from(select_face_mip(camera, light, surface), 0);
}

#endif
