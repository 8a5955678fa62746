#version 460
// Lights and sky on diffuse surfaces, with haze.
#include "renderer/with_gnomon.glsl"

#include "renderer/canvas.glsl"

layout(constant_id = 0) const uint kOthers = kNoOthers;

vec3 packed_lights(ivec2 pixel, vec3 offset, vec3 normal) {
    GnomonLocalLights walk = gnomon_local_lights(lighting.camera, pixel, imageLoad(local_mask, pixel), offset,
                                                 facet_at(pixel, offset, normal));
    vec3 sum = vec3(0);
    while (gnomon_next_light(walk)) sum += walk.visibility * irradiance(light_with_index(walk.index), offset, normal);
    return sum;
}

// The packed mask exists only for the depth buffer that was marked.
vec3 looked_up_lights(ivec2 pixel, vec3 offset, vec3 normal) {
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

vec3 light_at(ivec2 pixel) {
    if (is_sky(pixel)) return sky_color(ray_to(offset_at(pixel, 0.5)));
    const vec3 offset = offset_at(pixel);
    const vec3 normal = normal_at(pixel);
    vec3 sum = ambient_light(normal);
    for (uint i = 0; i < lighting.masked_count; ++i) {
        const ShadedLight light = light_number(i);
        sum += imageLoad(masks, ivec3(pixel, light.layer)).r * irradiance(light, offset, normal);
    }
    if (kOthers == kOthersPacked) sum += packed_lights(pixel, offset, normal);
    if (kOthers == kOthersLookedUp) sum += looked_up_lights(pixel, offset, normal);
    return through_haze(sum * texelFetch(colors, pixel, 0).rgb, offset);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_on_canvas(pixel)) imageStore(radiance, pixel, vec4(min(light_at(pixel), 1000), 1));
}
