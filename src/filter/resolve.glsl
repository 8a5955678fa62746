// A light's visibility at a pixel of the depth buffer.
#ifndef GNOMON_FILTER_RESOLVE_GLSL
#define GNOMON_FILTER_RESOLVE_GLSL

#include "filter/receiver.glsl"
#include "filter/records.h"
#include "filter/visibility.glsl"

const uint kGroupThreads = kResolveThreads.x * kResolveThreads.y;

layout(local_size_x = kResolveThreads.x, local_size_y = kResolveThreads.y) in;

ivec2 place_of(uint thread) {
    // Threads that run together take a block of 8 x 4, which is likelier than a row to take one path.
    const uvec2 place = uvec2(thread % 8 + thread / 32 % 2 * 8, thread / 8 % 4 + thread / 64 * 4);
    return ivec2(gl_WorkGroupID.xy * kResolveThreads + place);
}

ivec2 own_place() {
    return place_of(gl_LocalInvocationIndex);
}

// In a pass where each thread has a block of 2 x 2, they are numbered through the workgroup.
ivec2 numbered_pixel(uint number) {
    return camera.viewport.xy + place_of(number / 4) * kMaskBlock + ivec2(number & 1, number >> 1 & 1);
}

ivec2 own_pixel() {
    return camera.viewport.xy + own_place();
}

// Also sets the surface's allowance for this light.
bool may_be_lit(uint light_kind, uint light, inout Receiver receiver) {
    const Surface surface = receiver.surface;
    const vec3 toward = toward_light(light_kind, camera.index, light, surface.offset);
    if (toward == vec3(0)) return false;
    if (surface.is_flat) {
        receiver.surface.allowance = terminator_allowance(receiver, toward);
        return receiver.surface.allowance != 0 || dot(surface.normal, toward) > 0;
    }
    // Where the depths are too coarse to show a plane, the bias that they need would let light through the surface.
    const bool coarse = surface.error > 4 * kLeastError * surface.pixel && (camera.flags & kCameraHasNormals) != 0;
    return !coarse || dot(surface.normal, toward) >= 0;
}

#endif
