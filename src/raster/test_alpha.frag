#version 460
// For depth attachments.
#include "raster/fragment.glsl"

void main() {
    if (!passes_alpha_test(uv_steps())) discard;
}
