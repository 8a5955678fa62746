#version 460
#include "renderer/records.h"

layout(push_constant) uniform Push {
    DrawParams draw;
};
layout(binding = 0) uniform sampler2D base_texture;
layout(constant_id = 0) const bool kTestsAlpha = false;

layout(location = 0) in vec3 offset;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_normal;

vec3 scaled_to_one(vec3 v) {
    return v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-30));
}

void main() {
    vec3 facet = cross(scaled_to_one(dFdx(offset)), scaled_to_one(dFdy(offset)));
    const vec3 to_eye = draw.eye.xyz - offset * draw.eye.w;
    if (facet == vec3(0)) facet = to_eye;
    if (dot(facet, to_eye) < 0) facet = -facet;
    const vec3 smoothed = normal == vec3(0) ? facet : dot(normal, facet) < 0 ? -normal : normal;
    out_normal = vec4(normalize(scaled_to_one(smoothed)) * 0.5 + 0.5, 0);
    out_color = vec4(color * texture(base_texture, uv).rgb, 1);

    // Without mips, as the ray tracer and the shadow maps test it.
    if (kTestsAlpha && textureLod(base_texture, uv, 0).a < draw.base_color.w) discard;
}
