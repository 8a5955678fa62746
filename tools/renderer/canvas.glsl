// What every compute shader that works on a canvas sees.
#include "renderer/records.h"

layout(local_size_x = kShadeSide, local_size_y = kShadeSide) in;
layout(push_constant) uniform Push {
    LightingAt lighting_at;
};
layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D colors;
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3, r8) uniform image2DArray masks;
layout(binding = 4, rgba32ui) uniform readonly uimage2D local_mask;
layout(binding = 5, rgba16f) uniform image2D radiance;
layout(binding = 6, rgba16f) uniform image2D fog;
layout(binding = 7, rgba8) uniform writeonly image2D picture;

#define lighting lighting_at.value
#include "renderer/lighting.glsl"

bool is_on_canvas(ivec2 pixel) {
    return all(lessThan(uvec2(pixel), uvec2(textureSize(depths, 0))));
}

#ifdef GNOMON_GLSL
uvec4 local_mask_at(ivec2 pixel) {
    return lighting.has_local_mask != 0 ? imageLoad(local_mask, pixel) : gnomon_no_local_mask;
}
#endif

bool is_sky(ivec2 pixel) {
    return texelFetch(depths, pixel, 0).r == lighting.far_depth;
}

vec3 offset_at(ivec2 pixel, float depth) {
    const vec4 point = lighting.offset_from_pixel * vec4(vec2(pixel) + 0.5, depth, 1);
    return point.xyz / point.w;
}

vec3 offset_at(ivec2 pixel) {
    return offset_at(pixel, texelFetch(depths, pixel, 0).r);
}

// Of the pixel's ray in the fog.
float fog_length(ivec2 pixel) {
    if (is_sky(pixel)) return lighting.fog_distance;
    const vec3 offset = offset_at(pixel);
    return min(dot(offset, ray_to(offset)), lighting.fog_distance);
}

vec3 normal_at(ivec2 pixel) {
    return normalize(texelFetch(normals, pixel, 0).xyz * 2 - 1);
}

// Toward whichever neighbour lies closer to the surface, or zero if neither does.
vec3 tangent_at(ivec2 pixel, ivec2 axis, vec3 offset, vec3 normal) {
    vec3 best = vec3(0);
    float least_rise = 0.5;
    for (int side = -1; side <= 1; side += 2) {
        const ivec2 neighbour = pixel + side * axis;
        if (!is_on_canvas(neighbour) || is_sky(neighbour)) continue;
        const vec3 tangent = normalize(offset_at(neighbour) - offset);
        if (abs(dot(tangent, normal)) < least_rise) {
            least_rise = abs(dot(tangent, normal));
            best = tangent;
        }
    }
    return best;
}

// Gnomon wants the triangle's normal, and the camera pass keeps only the smooth one.
vec3 facet_at(ivec2 pixel, vec3 offset, vec3 normal) {
    const vec3 facet =
        cross(tangent_at(pixel, ivec2(1, 0), offset, normal), tangent_at(pixel, ivec2(0, 1), offset, normal));
    const float agreement = dot(facet, normal);
    return abs(agreement) > 0.8 * length(facet) ? facet * sign(agreement) : normal;
}
