#version 460
// Writes what the packed mask says of each local light that has a layer.
#include "renderer/with_gnomon.glsl"

#include "renderer/canvas.glsl"

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_canvas(pixel)) return;
    const bool sky = is_sky(pixel);
    for (uint i = lighting.masked_count; i < lighting.light_count; ++i) {
        const uint layer = light_number(i).layer;
        if (layer != kNoLayer) imageStore(masks, ivec3(pixel, layer), vec4(sky));
    }
    if (sky) return;

    const vec3 offset = offset_at(pixel);
    const vec3 facet = facet_at(pixel, offset, normal_at(pixel));
    GnomonLocalLights walk = gnomon_local_lights(lighting.camera, pixel, local_mask_at(pixel), offset, facet);
    while (gnomon_next_light(walk)) {
        const uint layer = light_with_index(walk.index).layer;
        if (layer != kNoLayer) imageStore(masks, ivec3(pixel, layer), vec4(walk.visibility));
    }
}
