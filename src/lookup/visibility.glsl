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

// A lamp's is left to lamp_look_up.glsl. `light_kind` is a constant, and so is `soft` where a pass knows it, so that
// the pass holds only the code that it needs. Only cascades blend.
Shadow find_shadow(uint light_kind, bool soft, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    const bool blends = selected.query.group.type.storage == kImageLayer && selected.blend != 0;
    Shadow shadow = plain_shadow(0);
    [[dont_unroll]] for (uint attempt = 0;; ++attempt) {
        const Shadow found = light_kind == kVarianceSun ? variance_shadow_from(selected, attempt, surface.pixel_size)
                             : soft                     ? soft_shadow_from(selected, attempt, light, surface)
                                                        : hard_shadow_from(selected, attempt);
        if (!blends) return found;
        shadow = Shadow(shadow.visible + blend_share(selected, attempt) * found.visible,
                        max(shadow.caster_distance, found.caster_distance), shadow.is_in_doubt || found.is_in_doubt);
        if (attempt == 1) return shadow;
    }
}

// Settles a shadow's doubt. It selects the level again, so that nothing need be kept while the rays are sent.
bool is_under_ceiling(uint light_kind, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    return selected.level < level_count(selected.query.group) &&
           creases_at(selected.query, selected.level).under_ceiling;
}

// Of a local light with no size. Compilers inline all that a call could reach before they fold any constant, so this
// is far less for them to work through than find_shadow().
Shadow find_local_shadow(uint camera, uint light, Surface surface) {
    return hard_shadow_from(select_face_mip(camera, light, surface), 0);
}

#endif
