#version 460
#extension GL_GOOGLE_include_directive : require
const uint gnomon_set = 1;
#include "gnomon/gnomon.glsl"

#include "draw.glsl"

layout(set = 0, binding = 0, r32f) uniform readonly image2D sun_mask;
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    const vec3 normal = normalize(cross(dFdy(position), dFdx(position)));

    // The sun's shadow comes from its mask, and the lamp's from the function. Either way serves any light.
    const float sun_visibility = imageLoad(sun_mask, ivec2(gl_FragCoord.xy)).r;
    const float lamp_visibility = gnomon_visibility(camera_index, lamp_index, position, normal);

    const float sun = sun_visibility * max(dot(normal, normalize(toward_sun.xyz)), 0);
    const float glow = lamp_visibility * max(dot(normal, normalize(lamp.xyz - position)), 0);
    const vec3 albedo = centre.y < 0 ? vec3(1) : vec3(0.5, 0.7, 0.9);
    color = vec4(albedo * (0.15 + 0.6 * sun + vec3(0.4, 0.2, 0) * glow), 1);
}
