// A light's visibility at a pixel of the depth buffer.
#ifndef GNOMON_FILTER_RESOLVE_GLSL
#define GNOMON_FILTER_RESOLVE_GLSL

#include "filter/receiver.glsl"
#include "filter/records.h"
#include "filter/visibility.glsl"

layout(local_size_x = kResolveThreads.x, local_size_y = kResolveThreads.y) in;

ivec2 own_place() {
    // Threads that run together take a block of 8 x 4, which is likelier than a row to take one path.
    const uint thread = gl_LocalInvocationIndex;
    const uvec2 place = uvec2(thread % 8 + thread / 32 % 2 * 8, thread / 8 % 4 + thread / 64 * 4);
    return ivec2(gl_WorkGroupID.xy * kResolveThreads + place);
}

ivec2 own_pixel() {
    return camera.viewport.xy + own_place();
}

float resolve(uint light_kind, bool soft, uint light, Receiver receiver) {
    Surface surface = receiver.surface;
    const vec3 toward = toward_light(light_kind, camera.index, light, surface.offset);
    if (toward == vec3(0)) return 0;
    if (surface.is_flat) {
        surface.allowance = terminator_allowance(receiver, toward);
        if (surface.allowance == 0 && dot(surface.normal, toward) <= 0) return 0;
    } else if (surface.error > 4 * kLeastError * surface.pixel && (camera.flags & kCameraHasNormals) != 0 &&
               dot(surface.normal, toward) < 0) {
        // The depths are too coarse to show a plane, and the bias that they need would let light through the surface.
        return 0;
    }
    return filter_light(light_kind, soft, camera.index, light, surface);
}

#endif
