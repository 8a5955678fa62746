// Lights and sky on diffuse surfaces, with haze.
#include "renderer/canvas.glsl"

// Each shader that includes this has its own. A specialisation constant would cost seconds on Mesa's drivers, which
// inline every call of gnomon.glsl before they drop those that cannot be reached.
vec3 unmasked_lights(ivec2 pixel, vec3 offset, vec3 normal);

vec3 light_at(ivec2 pixel) {
    if (is_sky(pixel)) return sky_color(ray_to(offset_at(pixel, 0.5)));
    const vec3 offset = offset_at(pixel);
    const vec3 normal = normal_at(pixel);
    vec3 sum = ambient_light(normal);
    for (uint i = 0; i < lighting.masked_count; ++i) {
        const ShadedLight light = light_number(i);
        sum += imageLoad(masks, ivec3(pixel, light.layer)).r * irradiance(light, offset, normal);
    }
    sum += unmasked_lights(pixel, offset, normal);
    return through_haze(sum * texelFetch(colors, pixel, 0).rgb, offset);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_on_canvas(pixel)) imageStore(radiance, pixel, vec4(min(light_at(pixel), 1000), 1));
}
