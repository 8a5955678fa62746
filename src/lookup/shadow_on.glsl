// A light's shadow on a pixel of a depth buffer.
#ifndef GNOMON_LOOKUP_SHADOW_ON_GLSL
#define GNOMON_LOOKUP_SHADOW_ON_GLSL

#include "filter/facing.glsl"
#include "filter/sight_lines.glsl"
#include "lookup/records.h"
#include "lookup/visibility.glsl"

// `light_kind` and `sizes` are as for find_shadow().
Shadow shadow_on(uint light_kind, uint sizes, uint camera, uint light, DepthBuffer depths, Receiver receiver) {
    const vec3 toward = toward_light(light_kind, camera, light, receiver.surface.offset);
    if (!may_be_lit(depths, toward, receiver)) return plain_shadow(0);

    const Shadow shadow = find_shadow(light_kind, sizes, camera, light, receiver.surface);
    const bool is_clear = shadow.caster_distance != 0 &&
                          is_seen_past(depths, light_kind, camera, light, receiver.pixel, shadow.caster_distance);
    return is_clear ? plain_shadow(1) : shadow;
}

#endif
