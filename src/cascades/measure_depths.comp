#version 460
// Finds the distances of the nearest and the furthest pixel, for splits that are fitted to them.
// Lauritzen, Salvi and Lefohn, "Sample Distribution Shadow Maps".
#define GNOMON_FRAME_ACCESS
#include "cascades/records.h"
#include "views/depth_buffer.glsl"

layout(local_size_x = kMeasureThreads.x, local_size_y = kMeasureThreads.y) in;
layout(push_constant) uniform Push {
    MeasureDepthsParams params;
};

// As in CascadeSet.
shared uint nearest;
shared uint furthest;

void main() {
    if (gl_LocalInvocationIndex == 0) nearest = furthest = 0;
    barrier();
    const vec3 axis = in_light_axes(params.light, cameras[params.camera].axis.xyz);
    const ivec2 corner = ivec2(gl_GlobalInvocationID.xy) * kMeasureBlock;
    uint own_nearest = 0;
    uint own_furthest = 0;
    for (int i = 0; i < kMeasureBlock * kMeasureBlock; ++i) {
        const ivec2 pixel = pixel_at(params.depths, corner + place_in_block(i, ivec2(kMeasureBlock)));
        const float depth = depth_at(params.depths, pixel);
        if (depth == kSkyDepth) continue;
        const vec3 point = unproject(params.depths, pixel, depth).position;
        const uint distance = to_ordered(params.centred != 0 ? length(point) : dot(axis, point));
        own_nearest = max(own_nearest, ~distance);
        own_furthest = max(own_furthest, distance);
    }
    atomicMax(nearest, own_nearest);
    atomicMax(furthest, own_furthest);
    barrier();
    if (gl_LocalInvocationIndex != 0) return;
    atomicMax(frame.cascade_sets[params.set].nearest_pixel, nearest);
    atomicMax(frame.cascade_sets[params.set].furthest_pixel, furthest);
}
