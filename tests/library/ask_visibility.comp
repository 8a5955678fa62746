#version 460
#extension GL_GOOGLE_include_directive : require
#include "question.glsl"

void main() {
    const Question asked = questions.at[gl_WorkGroupID.x];
    questions.at[gl_WorkGroupID.x].visibility =
        gnomon_visibility(asked.camera, asked.light, asked.position, asked.normal);
}
