#version 460
// A host's lighting, as docs/integration.md has it. It is only compiled.
#extension GL_GOOGLE_include_directive : require
const uint gnomon_set = 1;
#include "gnomon/gnomon.glsl"

layout(set = 0, binding = 0) uniform usampler2D local_mask;
layout(push_constant) uniform Push {
    uint camera;
    uint sun_count;
};
layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 0) out float brightness;

float suns() {
    if (normal.y < 0) return 0;
    float sum = 0;
    for (uint sun = 0; sun < sun_count; ++sun) sum += gnomon_visibility_from_eye(camera, sun, offset, normal);
    return sum;
}

void main() {
    const ivec2 pixel = ivec2(gl_FragCoord.xy);
    brightness = suns();
    GnomonLocalLights lights = gnomon_local_lights(camera, pixel, texelFetch(local_mask, pixel, 0), offset, normal);
    while (gnomon_next_light(lights)) brightness += lights.visibility / (1 + lights.index);
}
