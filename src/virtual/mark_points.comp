#version 460
// Requests pages for the host's own points: a thread for each, and a row of workgroups for each run of lights.
#include "virtual/mark.glsl"

#include "geometry/meshes.glsl"

layout(local_size_x = kPointThreads) in;
layout(push_constant) uniform Push {
    PointParams params;
};

void main() {
    if (gl_GlobalInvocationID.x >= params.count) return;
    FloatsAt position = FloatsAt(params.positions + uint64_t(gl_GlobalInvocationID.x) * params.stride);
    const vec3 offset = vec3(position.at[0], position.at[1], position.at[2]) + params.origin.xyz;
    if (!is_finite(offset)) return;
    const float pixel = pixel_size_at(params.camera_index, offset) * params.origin.w;

    const uint first = gl_WorkGroupID.y * kPointLights;
    for (uint light = first; light < min(first + kPointLights, frame.light_count); ++light) {
        if (lights[light].kind == kVirtualSun) {
            const uint clipmap = cameras[params.camera_index].sun_maps[lights[light].sun];
            mark(marking_of(kClipmapKind, light, kCellTexels),
                 in_clipmap(clipmap, light, in_light_axes(light, offset), pixel));
        } else if (lights[light].kind == kLocalLight) {
            const vec3 from_light = offset - offset_of_light(params.camera_index, light);
            mark(marking_of(kLocalKind, light, kCellTexels),
                 in_local_light(params.camera_index, light, from_light, pixel));
        }
    }
}
