// A light's shadow on a pixel of a depth buffer.
#ifndef GNOMON_LOOKUP_SHADOW_ON_GLSL
#define GNOMON_LOOKUP_SHADOW_ON_GLSL

#include "filter/facing.glsl"
#include "filter/sight_lines.glsl"
#include "lookup/records.h"
#include "lookup/visibility.glsl"

// The shader defines it, as one of the three of visibility.glsl. Compilers inline all that a call could reach before
// they fold any constant, so choosing by one would take them three times as long.
Shadow filter_from(LevelSelection selected, uint attempt, uint light, Surface surface);

// A lamp's is left to lamp_look_up.glsl. Only cascades blend.
Shadow find_shadow(uint light_kind, uint camera, uint light, Surface surface) {
    const LevelSelection selected = select_level(light_kind, camera, light, surface);
    const bool blends = selected.query.group.type.storage == kImageLayer && selected.blend != 0;
    Shadow shadow = plain_shadow(0);
    [[dont_unroll]] for (uint attempt = 0;; ++attempt) {
        const Shadow found = filter_from(selected, attempt, light, surface);
        if (!blends) return found;
        shadow = Shadow(shadow.visible + blend_share(selected, attempt) * found.visible,
                        max(shadow.caster_distance, found.caster_distance), shadow.is_in_doubt || found.is_in_doubt);
        if (attempt == 1) return shadow;
    }
}

Shadow unless_seen_past(Shadow shadow, uint light_kind, uint camera, uint light, DepthBuffer depths, ivec2 pixel) {
    const bool is_clear =
        shadow.caster_distance != 0 && is_seen_past(depths, light_kind, camera, light, pixel, shadow.caster_distance);
    return is_clear ? plain_shadow(1) : shadow;
}

// These two are as find_shadow() and find_local_shadow().
Shadow shadow_on(uint light_kind, uint camera, uint light, DepthBuffer depths, Receiver receiver) {
    const vec3 toward = toward_light(light_kind, camera, light, receiver.surface.offset);
    if (!may_be_lit(depths, toward, receiver)) return plain_shadow(0);
    const Shadow shadow = find_shadow(light_kind, camera, light, receiver.surface);
    return unless_seen_past(shadow, light_kind, camera, light, depths, receiver.pixel);
}

float local_visibility_on(uint camera, uint light, DepthBuffer depths, Receiver receiver) {
    if (!may_be_lit(depths, toward_light(kLocalLight, camera, light, receiver.surface.offset), receiver)) return 0;
    const Shadow shadow = find_local_shadow(camera, light, receiver.surface);
    return unless_seen_past(shadow, kLocalLight, camera, light, depths, receiver.pixel).visible;
}

#endif
