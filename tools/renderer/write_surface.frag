#version 460
#include "renderer/surface.glsl"

layout(constant_id = 0) const uint kVariant = kPlainSurface;

layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_normal;

void main() {
    out_normal = vec4(shading_normal(facet_normal()) * 0.5 + 0.5, 1);
    out_color = vec4(color * texture(base_texture, uv).rgb, 1);
    if (kVariant == kTestedSurface && (!passes_alpha_test() || is_hidden_side())) discard;
}
