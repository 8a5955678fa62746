// What place_vertices hands to a fragment shader.
#include "renderer/records.h"

layout(push_constant) uniform Push {
    DrawParams draw;
};
layout(binding = 0) uniform sampler2D base_texture;

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in float transparency;
layout(location = 5) flat in int hidden_side;

vec3 scaled_to_one(vec3 v) {
    return v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
}

// On the side that is seen, and of any length.
vec3 facet_normal() {
    const vec3 facet = cross(scaled_to_one(dFdx(offset)), scaled_to_one(dFdy(offset)));
    const vec3 to_eye = draw.eye.xyz - offset * draw.eye.w;
    return facet == vec3(0) ? to_eye : dot(facet, to_eye) < 0 ? -facet : facet;
}

vec3 shading_normal(vec3 facet) {
    return normalize(scaled_to_one(normal == vec3(0) ? facet : dot(normal, facet) < 0 ? -normal : normal));
}

bool is_hidden_side() {
    return hidden_side == (gl_FrontFacing ? 1 : -1);
}

// Without mips, as the ray tracer and the shadow maps test it.
bool passes_alpha_test() {
    return textureLod(base_texture, uv, 0).a * (1 - transparency) >= draw.alpha_cutoff;
}
