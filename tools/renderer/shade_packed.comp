#version 460
// Takes the local lights from the packed mask.
#include "renderer/with_gnomon.glsl"

#include "renderer/shade.glsl"

vec3 unmasked_lights(ivec2 pixel, vec3 offset, vec3 normal) {
    GnomonLocalLights walk =
        gnomon_local_lights(lighting.camera, pixel, local_mask_at(pixel), offset, facet_at(pixel, offset, normal));
    vec3 sum = vec3(0);
    while (gnomon_next_light(walk)) sum += walk.visibility * irradiance(light_with_index(walk.index), offset, normal);
    return sum;
}
