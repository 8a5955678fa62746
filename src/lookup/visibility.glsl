// How much of a light reaches a surface: its technique selects a level, and a filter reads it.
#ifndef GNOMON_LOOKUP_VISIBILITY_GLSL
#define GNOMON_LOOKUP_VISIBILITY_GLSL

#include "cascades/select_cascade.glsl"
#include "filter/pcf.glsl"
#include "filter/soft_shadow.glsl"
#include "filter/variance.glsl"
#include "virtual/select_level.glsl"

LevelSelection select_level(uint light_kind, uint camera, uint light, Surface surface) {
    if (light_kind == kVirtualSun) return select_clipmap_level(camera, light, surface);
    if (light_kind == kLocalLight) return select_face_mip(camera, light, surface);
    return select_cascade(camera, light, surface);
}

// Where a point's own page is missing, rounding may have marked it one level finer.
bool may_be_one_finer(LevelSelection selected) {
    return selected.query.group.type.storage != kImageLayer && selected.level > 0;
}

uint attempt_count(LevelSelection selected) {
    return level_count(selected.query.group) + uint(may_be_one_finer(selected)) - selected.level;
}

// The selected level, then the finer one if it may have the point, and then each coarser one.
uint level_to_try(LevelSelection selected, uint attempt) {
    if (attempt == 0 || !may_be_one_finer(selected)) return selected.level + attempt;
    return attempt == 1 ? selected.level - 1 : selected.level + attempt - 1;
}

// The filter is as near as it can be to the size that the pixel wants, whichever level it lands in, so that borders
// between levels do not show.
float texel_width_in(LevelSelection selected, uint level) {
    if (level == selected.level || selected.query.group.type.storage == kImageLayer) return selected.texel_width;
    return level < selected.level ? 2 : 1;
}

ShadowQuery query_in(LevelSelection selected, uint level) {
    ShadowQuery query = selected.query;
    query.marked = query.marked && level == selected.level;
    return query;
}

// From the first level that has the point, of those from `attempt` on; lit if none has.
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

Shadow soft_shadow(uint light_kind, uint light, LevelSelection selected, Surface surface) {
    if (light_kind != kCascadeSun) return soft_shadow_from(selected, 0, light, surface);
    Shadow shadow = plain_shadow(0);
    [[dont_unroll]] for (uint attempt = 0; attempt < (selected.blend != 0 ? 2 : 1); ++attempt) {
        const Shadow found = soft_shadow_from(selected, attempt, light, surface);
        shadow.visible += (attempt == 0 ? 1 - selected.blend : selected.blend) * found.visible;
        shadow.is_in_doubt = shadow.is_in_doubt || found.is_in_doubt;
    }
    return shadow;
}

Shadow filter_level(uint light_kind, Surface surface, LevelSelection selected, uint level) {
    if (light_kind == kVarianceSun)
        return plain_shadow(filter_variance(query_in(selected, level), level, surface.pixel_size));
    return filter_pcf(query_in(selected, level), level, texel_width_in(selected, level));
}

// What a pass knows of its lights' sizes.
const uint kAllHard = 0;
const uint kAllSoft = 1;
const uint kHardOrSoft = 2;

// `light_kind` and `sizes` are constants, so that a pass holds only the code that it needs. The first level that has
// the point gives all but the selection's blend, and the next one that; whatever no level gives is lit.
Shadow find_shadow(uint light_kind, uint sizes, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    if (light_kind != kVarianceSun && (sizes == kAllSoft || (sizes == kHardOrSoft && is_soft(light))))
        return soft_shadow(light_kind, light, selected, surface);

    Shadow shadow = plain_shadow(0);
    float weight_left = 1;
    float blend = selected.blend;
    for (uint attempt = 0; attempt < attempt_count(selected); ++attempt) {
        const Shadow found = filter_level(light_kind, surface, selected, level_to_try(selected, attempt));
        if (found.visible == kNotInMap) continue;
        shadow.visible += weight_left * (1 - blend) * found.visible;
        shadow.caster_distance = max(shadow.caster_distance, found.caster_distance);
        weight_left *= blend;
        blend = 0;
        if (weight_left == 0) break;
    }
    shadow.visible += weight_left;
    return shadow;
}

// Settles a shadow's doubt. It selects the level again, so that nothing need be kept while the rays are sent.
bool is_under_ceiling(uint light_kind, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    return selected.level < level_count(selected.query.group) && is_under_ceiling(selected.query, selected.level);
}

// With no doubt left.
float light_visibility(uint light_kind, uint sizes, uint camera, uint light, Surface surface) {
    const Shadow shadow = find_shadow(light_kind, sizes, camera, light, surface);
    return shadow.is_in_doubt && is_under_ceiling(light_kind, camera, light, surface) ? 0 : shadow.visible;
}

#endif
