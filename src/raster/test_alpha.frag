#version 460
// For depth attachments.
#extension GL_EXT_terminate_invocation : require
#include "raster/fragment.glsl"

void main() {
    // Newer compilers turn `discard` into a demotion, which needs a feature of its own.
    if (!passes_alpha_test(uv_steps())) terminateInvocation;
}
