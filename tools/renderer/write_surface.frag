#version 460
#include "renderer/surface.glsl"

layout(constant_id = 0) const uint kVariant = kPlainSurface;

layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_normal;

void main() {
    out_normal = vec4(shading_normal(facet_normal()) * 0.5 + 0.5, 1);
    out_color = vec4(color * texture(base_texture, uv).rgb, 1);
    // An outline's shell stays the surface that shadows fall on, but from behind it takes the colour of what it wraps.
    if (kVariant == kInkSurface && dot(normal, facet_normal()) < 0) out_color = vec4(0);
    if (kVariant == kTestedSurface && !passes_alpha_test()) discard;
}
