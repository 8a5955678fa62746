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

bool is_rect(ShadedLight light) {
    return light.half_v.w > 0;
}

// Slides a point of a light along one of its edges, to where it is nearest the origin.
vec3 nearest_along(vec3 point, vec4 half_edge) {
    return point - half_edge.xyz * clamp(dot(point, half_edge.xyz) * half_edge.w, -1, 1);
}

struct Arrival {
    vec3 toward;
    vec3 strength;
};

// A local light falls off as KHR_lights_punctual recommends. A rectangle or a tube shines from its nearest point, and
// each of its edges takes one power of the distance out of the falloff within about its own length.
Arrival unmetered_arrival(ShadedLight light, vec3 offset) {
    if (light.is_local == 0) return Arrival(light.toward.xyz, light.color.rgb);
    const vec3 to_centre = light.place.xyz - offset;
    const vec3 to_light = nearest_along(nearest_along(to_centre, light.half_u), light.half_v);
    const float squared = max(dot(to_light, to_light), 1e-30);
    const vec3 toward = to_light * inversesqrt(squared);
    const float reach = light.place.w > 0 ? dot(to_centre, to_centre) / (light.place.w * light.place.w) : 0;
    const float cone =
        clamp((dot(toward, light.toward.xyz) - light.toward.w) / max(light.color.w - light.toward.w, 1e-4), 0, 1);
    const vec2 half_edges_squared =
        vec2(dot(light.half_u.xyz, light.half_u.xyz), dot(light.half_v.xyz, light.half_v.xyz));
    const vec2 nearness = inversesqrt(max(squared, light.radius * light.radius) + half_edges_squared);
    const float falloff = clamp(1 - reach * reach, 0, 1) * nearness.x * nearness.y;
    return Arrival(toward, light.color.rgb * ((is_rect(light) ? cone : cone * cone) * falloff));
}

// The cosine at a surface. Visibility leaves out what of a rectangle or a tube is under the horizon, so this is for the
// middle of the rest.
float incidence(ShadedLight light, vec3 offset, vec3 normal, vec3 toward) {
    const vec3 to_centre = light.place.xyz - offset;
    const float spread = abs(dot(normal, light.half_u.xyz)) + abs(dot(normal, light.half_v.xyz));
    const vec2 heights = max(dot(normal, to_centre) + vec2(-spread, spread), 0);
    const float middle = 0.5 * (heights.x + heights.y) * inversesqrt(dot(to_centre, to_centre) + spread * spread);
    return max(dot(normal, toward), spread > 0 ? middle : 0);
}

Arrival arrival(ShadedLight light, vec3 offset) {
    Arrival result = unmetered_arrival(light, offset);
    result.strength *= kLightStrength * (light.is_local != 0 ? FloatsAt(lighting.local_gain).at[0] : 1);
    return result;
}

vec3 irradiance(ShadedLight light, vec3 offset, vec3 normal) {
    const Arrival arriving = arrival(light, offset);
    return arriving.strength * incidence(light, offset, normal, arriving.toward);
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
