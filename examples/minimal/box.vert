#version 460
#include "draw.glsl"

layout(location = 0) in vec3 corner;
layout(location = 0) out vec3 position;

// The second pass tests its depths against the first's.
invariant gl_Position;

void main() {
    position = centre + half_size * corner;
    gl_Position = clip_from_world * vec4(position, 1);
}
