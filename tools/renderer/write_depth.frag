#version 460
#include "renderer/surface.glsl"

layout(constant_id = 0) const uint kVariant = kPlainSurface;

void main() {
    if (kVariant == kTestedSurface && (!passes_alpha_test() || is_hidden_side())) discard;
}
