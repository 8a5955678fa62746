// For shaders that hand gnomon.glsl whatever they are given. The struct is Question of host_arguments_test.cpp.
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
