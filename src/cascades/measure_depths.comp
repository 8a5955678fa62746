#version 460
// Finds the distances of the nearest and the furthest pixel, for splits that are fitted to them.
#define GNOMON_FRAME_ACCESS
#include "cascades/records.h"
#include "frame/depth_buffer.glsl"

layout(local_size_x = kMeasureThreads.x, local_size_y = kMeasureThreads.y) in;

shared uint nearest;
shared uint furthest;

void main() {
    if (gl_LocalInvocationIndex == 0) nearest = furthest = 0;
    barrier();
    const vec3 axis = in_light_axes(camera.light, cameras[camera.index].axis.xyz);
    uvec2 own = uvec2(0);
    for (int i = 0; i < kMeasureBlock * kMeasureBlock; ++i) {
        const ivec2 place =
            ivec2(gl_GlobalInvocationID.xy) * kMeasureBlock + ivec2(i % kMeasureBlock, i / kMeasureBlock);
        const ivec2 pixel = min(camera.viewport.xy + place, camera.viewport.zw);
        const float depth = depth_at(pixel);
        if (depth == 0) continue;
        const vec3 point = unproject(pixel, depth).xyz;
        const uint distance = to_ordered(camera.choice == kFitCentred ? length(point) : dot(axis, point));
        own = max(own, uvec2(~distance, distance));
    }
    atomicMax(nearest, own.x);
    atomicMax(furthest, own.y);
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    atomicMax(frame.cascade_sets[camera.map].nearest, nearest);
    atomicMax(frame.cascade_sets[camera.map].furthest, furthest);
}
