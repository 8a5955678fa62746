#version 460
// Forward shading: no depth buffer holds these points, so no mask does, and each asks gnomon.glsl.
#include "renderer/with_gnomon.glsl"

#include "renderer/surface.glsl"

#define lighting LightingAt(draw.lighting).value
#include "renderer/lighting.glsl"

layout(location = 0) out vec4 out_color;

void main() {
    const vec3 facet = facet_normal();
    const vec4 base = vec4(color, draw.base_color.a * (1 - transparency)) * texture(base_texture, uv);
    if (passes_alpha_test() || base.a < 0.01 || is_hidden_side()) discard;

    const vec3 smoothed = shading_normal(facet);
    const vec3 ray = ray_to(offset);
    const vec3 mirrored = reflect(ray, smoothed);
    vec3 diffuse = ambient_light(smoothed);
    vec3 reflected = mirrored.y > 0 ? sky_color(mirrored) : ambient_light(mirrored);
    for (uint i = 0; i < lighting.light_count; ++i) {
        const ShadedLight light = light_number(i);
        const Arrival arriving = arrival(light, offset);
        if (arriving.strength == vec3(0)) continue;
        // Dust on glass shines whichever side the light is on.
        const vec3 lit_side = dot(facet, arriving.toward) < 0 ? -facet : facet;
        const vec3 strength =
            arriving.strength *
            gnomon_visibility_from_eye(lighting.camera, light.index, offset + lighting.from_shadow_eye.xyz, lit_side);
        diffuse += strength * abs(dot(smoothed, arriving.toward));
        reflected += strength * 40 * pow(max(dot(mirrored, arriving.toward), 0), 300);
    }

    // Schlick's Fresnel term, faded out where a texture says that there is nothing.
    const float fresnel = (0.04 + 0.96 * pow(max(1 - abs(dot(ray, smoothed)), 0), 5)) * min(10 * base.a, 1);
    const float opacity = mix(base.a, 1, fresnel);
    const vec3 light = mix(diffuse * base.rgb * base.a, reflected, fresnel) / opacity;
    out_color = vec4(min(through_haze(light, offset), 1000) * opacity, opacity);
}
