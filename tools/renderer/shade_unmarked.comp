#version 460
// Looks the local lights up, since the packed mask exists only for the depth buffer that was marked.
#include "renderer/with_gnomon.glsl"

#include "renderer/shade.glsl"

vec3 unmasked_lights(ivec2 pixel, vec3 offset, vec3 normal) {
    const vec3 facet = facet_at(pixel, offset, normal);
    vec3 sum = vec3(0);
    for (uint i = lighting.masked_count; i < lighting.light_count; ++i) {
        const ShadedLight light = light_number(i);
        const vec3 unshadowed = irradiance(light, offset, normal);
        if (unshadowed == vec3(0)) continue;
        sum += unshadowed *
               gnomon_visibility_from_eye(lighting.camera, light.index, offset + lighting.from_shadow_eye.xyz, facet);
    }
    return sum;
}
