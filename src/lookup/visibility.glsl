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

float filter_level(uint light_kind, bool soft, uint light, Surface surface, LevelSelection selected, uint level) {
    ShadowQuery query = selected.query;
    query.marked = query.marked && level == selected.level;
    if (light_kind == kVarianceSun) return filter_variance(query, level, surface.pixel_size);
    if (soft && is_soft(light)) return filter_soft(query, level, light, surface.noise);
    return filter_pcf(query, level, texel_width_in(selected, level));
}

// `light_kind` and `soft` are constants, so that a pass holds only the code that it needs. The first level that has the
// point gives all but the selection's blend, and the next one that; whatever no level gives is lit.
float light_visibility(uint light_kind, bool soft, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    float visible = 0;
    float weight_left = 1;
    float blend = selected.blend;
    for (uint attempt = 0; attempt < attempt_count(selected); ++attempt) {
        const float found = filter_level(light_kind, soft, light, surface, selected, level_to_try(selected, attempt));
        if (found < 0) continue;
        visible += weight_left * (1 - blend) * found;
        weight_left *= blend;
        blend = 0;
        if (weight_left == 0) break;
    }
    return visible + weight_left;
}

#endif
