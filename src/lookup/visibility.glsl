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
    March march;
    Band first;
    for (;; ++attempt) {
        if (attempt >= attempt_count(selected)) return plain_shadow(1);
        const uint level = level_to_try(selected, attempt);
        march = start_march(query_in(selected, level), level, light);
        first = band_at(march, 0, 0);
        if (has_point(march, first)) break;
    }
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
    return filter_pcf(selected.query, taps, texel_width_in(selected, level));
}

Shadow variance_shadow_from(LevelSelection selected, uint attempt, float pixel_size) {
    float visible = kNotInMap;
    for (; visible == kNotInMap && attempt < attempt_count(selected); ++attempt)
        visible = filter_variance(selected.query, level_to_try(selected, attempt), pixel_size);
    return plain_shadow(visible == kNotInMap ? 1 : visible);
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
        shadow = Shadow(shadow.visible + (attempt == 0 ? 1 - selected.blend : selected.blend) * found.visible,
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

// With no doubt left.
float sun_visibility(uint light_kind, uint camera, uint light, Surface surface) {
    const Shadow shadow = find_shadow(light_kind, is_soft(light), camera, light, surface);
    return shadow.is_in_doubt && is_under_ceiling(light_kind, camera, light, surface) ? 0 : shadow.visible;
}

#endif
