#version 460
// Hands gnomon.glsl whatever it is given. The struct is Question of host_arguments_test.cpp.
#extension GL_GOOGLE_include_directive : require
const uint gnomon_set = 1;
#include "gnomon/gnomon.glsl"

struct Question {
    vec3 position;
    uint camera;
    vec3 normal;
    uint light;
    ivec2 pixel;
    float visibility;
    uint lights_walked;
};

layout(buffer_reference, std430) buffer QuestionsAt {
    Question at[];
};
layout(push_constant) uniform Push {
    QuestionsAt questions;
};

void main() {
    Question asked = questions.at[gl_WorkGroupID.x];
    asked.visibility = gnomon_visibility(asked.camera, asked.light, asked.position, asked.normal);
    GnomonLocalLights lights = gnomon_local_lights(asked.camera, asked.pixel, uvec4(0), asked.position, asked.normal);
    for (asked.lights_walked = 0; gnomon_next_light(lights);) ++asked.lights_walked;
    questions.at[gl_WorkGroupID.x] = asked;
}
