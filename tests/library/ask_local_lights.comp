#version 460
#extension GL_GOOGLE_include_directive : require
#include "question.glsl"

void main() {
    const Question asked = questions.at[gl_WorkGroupID.x];
    GnomonLocalLights lights = gnomon_local_lights(asked.camera, asked.pixel, uvec4(0), asked.position, asked.normal);
    uint walked = 0;
    while (gnomon_next_light(lights)) ++walked;
    questions.at[gl_WorkGroupID.x].lights_walked = walked;
}
