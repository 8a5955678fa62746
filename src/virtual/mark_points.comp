#version 460
// Requests pages for the host's own points: a thread for each, and a row of workgroups for each run of lights.
#include "virtual/mark.glsl"

#include "scene/meshes.glsl"

layout(local_size_x = kPointThreads) in;
layout(push_constant) uniform Push {
    MarkPointsParams params;
};

void main() {
    if (gl_GlobalInvocationID.x >= params.count) return;
    const vec3 offset = load_vec3(params.positions + uint64_t(gl_GlobalInvocationID.x) * params.stride) + params.origin;
    if (!is_in_world(offset)) return;
    const float pixel_size = pixel_size_at(params.camera, offset) * params.pixel_scale;

    const uint first = gl_WorkGroupID.y * kPointLights;
    for (uint light = first; light < min(first + kPointLights, frame.light_count); ++light) {
        if (lights[light].kind == kVirtualSun) {
            const uint clipmap = sun_map_of(params.camera, light);
            make_mark(Marker(kClipmapView, is_soft(light), kCellTexels),
                      mark_in_clipmap(clipmap, light, in_light_axes(light, offset), pixel_size));
        } else if (lights[light].kind == kLocalLight) {
            make_mark(Marker(kFaceView, is_soft(light), kCellTexels),
                      mark_in_local_light(params.camera, light, offset, pixel_size));
        }
    }
}
