#version 460
// A light's intensity means nothing without a unit of length, so one workgroup samples what the local lights give to
// the surfaces in view, and scales them until the brighter of those look sunlit.
#include "renderer/canvas.glsl"

const uint kSamples = kShadeSide * kShadeSide;
const float kBrightShare = 0.15;
const float kWanted = 0.8;

shared vec2 readings[kSamples];

// x: as it is. y: with no cone or range, for when the samples miss all that is lit.
vec2 reading_at(ivec2 pixel) {
    if (is_sky(pixel)) return vec2(0);
    const vec3 offset = offset_at(pixel);
    const vec3 normal = normal_at(pixel);
    vec2 sum = vec2(0);
    for (uint i = 0; i < lighting.light_count; ++i) {
        const ShadedLight light = light_number(i);
        if (light.is_local == 0) continue;
        const Arrival arriving = unmetered_arrival(light, offset);
        const vec3 to_light = light.place.xyz - offset;
        sum += vec2(dot(arriving.strength, vec3(1)) * incidence(light, offset, normal, arriving.toward),
                    dot(light.color.rgb, vec3(1)) / dot(to_light, to_light)) /
               3;
    }
    return sum;
}

void main() {
    const uint own = gl_LocalInvocationIndex;
    readings[own] = reading_at(ivec2((gl_LocalInvocationID.xy + 0.5) / kShadeSide * textureSize(depths, 0)));
    barrier();

    vec2 lit = vec2(0), brighter = vec2(0);
    for (uint i = 0; i < kSamples; ++i) {
        lit += vec2(greaterThan(readings[i], vec2(0)));
        brighter +=
            vec2(i < own ? greaterThanEqual(readings[i], readings[own]) : greaterThan(readings[i], readings[own]));
    }
    const int kind = lit.x > 0 ? 0 : 1;
    if (readings[own][kind] > 0 && brighter[kind] == floor(kBrightShare * lit[kind]))
        ResultsAt(lighting.local_gain).at[0] = kWanted / readings[own][kind];
}
