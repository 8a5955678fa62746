// A whole look-up for one pixel, which shares nothing with its neighbours.
#ifndef GNOMON_LOOKUP_LONE_PIXEL_GLSL
#define GNOMON_LOOKUP_LONE_PIXEL_GLSL

#include "lookup/lamp_look_up.glsl"
#include "lookup/shadow_on.glsl"

layout(constant_id = 0) const uint kLightKind = kVirtualSun;
layout(constant_id = 1) const bool kSoft = false;

Shadow filter_from(LevelSelection selected, uint attempt, uint light, Surface surface) {
    if (kLightKind == kVarianceSun) return variance_shadow_from(selected, attempt, surface.pixel_size);
    return kSoft ? soft_shadow_from(selected, attempt, light, surface) : hard_shadow_from(selected, attempt);
}

float visibility_on(uint camera, uint light, DepthBuffer depths, Receiver receiver) {
    const Surface surface = receiver.surface;
    if (kLightKind == kLocalLight && kSoft) {
        if (!may_be_lit(depths, toward_lit_side(kLightKind, camera, light, surface.offset, surface.normal), receiver))
            return 0;
        return lamp_visibility(camera, light, receiver.surface, kBatches);
    }
    const Shadow shadow = shadow_on(kLightKind, camera, light, depths, receiver);
    return kSoft && shadow.is_in_doubt && is_under_ceiling(kLightKind, camera, light, surface) ? 0 : shadow.visible;
}

#endif
