#version 460
// Requests pages for the host's own points: a thread for each, and a row of workgroups for each run of lights.
#include "virtual/mark.glsl"

#include "views/points.glsl"

layout(push_constant) uniform Push {
    MarkPointsParams params;
};

void main() {
    const uint camera = params.points.camera;
    vec3 offset;
    if (!take_point(params.points, offset) || !is_in_world(offset)) return;
    const float pixel_size = pixel_size_at(camera, offset) * params.pixel_scale;

    const uint first = gl_WorkGroupID.y * kPointLights;
    for (uint light = first; light < min(first + kPointLights, frame.light_count); ++light)
        mark_point(camera, light, offset, pixel_size, kCellTexels);
}
