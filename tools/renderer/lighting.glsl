// Lights and sky, before shadows. The includer declares `lighting`.
const float kLightStrength = 3;
const vec3 kSkyLight = vec3(0.3, 0.38, 0.54);
const vec3 kGroundLight = vec3(0.22, 0.19, 0.15);
const vec3 kHorizon = vec3(0.85, 0.92, 1.05);
const vec3 kZenith = vec3(0.16, 0.36, 0.95);

ShadedLight light_number(uint number) {
    return LightsAt(lighting.lights).at[number];
}

ShadedLight light_with_index(uint index) {
    return light_number(UintsAt(lighting.light_of_index).at[index]);
}

struct Arrival {
    vec3 toward;
    vec3 strength;
};

// A local light falls off as KHR_lights_punctual recommends.
Arrival unmetered_arrival(ShadedLight light, vec3 offset) {
    if (light.is_local == 0) return Arrival(light.toward.xyz, light.color.rgb);
    const vec3 to_light = light.place.xyz - offset;
    const float squared = max(dot(to_light, to_light), 1e-30);
    const vec3 toward = to_light * inversesqrt(squared);
    const float reach = light.place.w > 0 ? squared / (light.place.w * light.place.w) : 0;
    const float cone =
        clamp((dot(toward, light.toward.xyz) - light.toward.w) / max(light.color.w - light.toward.w, 1e-4), 0, 1);
    const float falloff = clamp(1 - reach * reach, 0, 1) / max(squared, light.radius * light.radius);
    return Arrival(toward, light.color.rgb * (cone * cone * falloff));
}

Arrival arrival(ShadedLight light, vec3 offset) {
    Arrival result = unmetered_arrival(light, offset);
    result.strength *= kLightStrength * (light.is_local != 0 ? FloatsAt(lighting.local_gain).at[0] : 1);
    return result;
}

vec3 irradiance(ShadedLight light, vec3 offset, vec3 normal) {
    const Arrival arriving = arrival(light, offset);
    return arriving.strength * max(dot(normal, arriving.toward), 0);
}

// A night sky is bluer than a dim day's.
vec3 sky_tint() {
    return lighting.sky_brightness * mix(vec3(0.55, 0.75, 1.3), vec3(1), min(lighting.sky_brightness, 1));
}

vec3 ambient_light(vec3 normal) {
    return sky_tint() * mix(kGroundLight, kSkyLight, 0.5 + 0.5 * normal.y);
}

vec3 sky_color(vec3 ray) {
    return sky_tint() * mix(kHorizon, kZenith, 1 - exp(-3.5 * max(ray.y, 0)));
}

vec3 through_haze(vec3 color, vec3 offset) {
    return mix(sky_tint() * kHorizon, color, exp(-length(offset) * lighting.haze_density));
}

vec3 ray_to(vec3 offset) {
    return normalize(offset * lighting.eye.w - lighting.eye.xyz);
}
