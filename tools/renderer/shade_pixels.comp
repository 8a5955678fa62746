#version 460
// Sun and sky light on diffuse surfaces, with haze.
#include "renderer/records.h"

layout(local_size_x = kShadeSide, local_size_y = kShadeSide) in;
layout(push_constant) uniform Push {
    ShadeParams params;
};
layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D colors;
layout(binding = 2) uniform sampler2D normals;
layout(binding = 3) uniform sampler2DArray masks;
layout(binding = 4, rgba8) uniform writeonly image2D picture;
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer SunsAt {
    ShadedSun at[];
};

const float kSunStrength = 3;
const vec3 kSkyLight = vec3(0.3, 0.38, 0.54);
const vec3 kGroundLight = vec3(0.22, 0.19, 0.15);
const vec3 kHorizon = vec3(0.85, 0.92, 1.05);
const vec3 kZenith = vec3(0.16, 0.36, 0.95);
const float kExposure = 0.7;

// Narkowicz, "ACES Filmic Tone Mapping Curve", then the sRGB transfer function.
vec3 to_display(vec3 light) {
    const vec3 x = light * kExposure;
    const vec3 linear = clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0, 1);
    return mix(1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 offset_at(ivec2 pixel, float depth) {
    const vec4 point = params.offset_from_pixel * vec4(vec2(pixel) + 0.5, depth, 1);
    return point.xyz / point.w;
}

vec3 light_at(ivec2 pixel) {
    const float depth = texelFetch(depths, pixel, 0).r;
    if (depth == params.far_depth) {
        const vec3 ray = normalize(offset_at(pixel, 0.5) * params.eye.w - params.eye.xyz);
        return mix(kHorizon, kZenith, 1 - exp(-3.5 * max(ray.y, 0)));
    }
    const vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2 - 1);
    vec3 light = mix(kGroundLight, kSkyLight, 0.5 + 0.5 * normal.y);
    for (uint i = 0; i < params.sun_count; ++i) {
        const ShadedSun sun = SunsAt(params.suns).at[i];
        const float visibility = texelFetch(masks, ivec3(pixel, i), 0).r;
        light += sun.color.rgb * (kSunStrength * visibility * max(dot(normal, sun.toward.xyz), 0));
    }
    const float clearness = exp(-length(offset_at(pixel, depth)) * params.haze_density);
    return mix(kHorizon, light * texelFetch(colors, pixel, 0).rgb, clearness);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(picture)))) imageStore(picture, pixel, vec4(to_display(light_at(pixel)), 1));
}
