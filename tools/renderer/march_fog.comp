#version 460
// Light that the air scatters toward the eye, once. Each pixel of a 4 x 4 block samples other depths, and
// develop_picture averages them: Toth and Umenhoffer, "Real-time Volumetric Lighting in Participating Media".
#include "renderer/with_gnomon.glsl"

#include "renderer/canvas.glsl"

const float kOpticalDepth = 0.3; // of all of the fog's distance
const float kAlbedo = 0.3;
const int kSunSteps = 16;
const int kLocalSteps = 4;
const float kBayer[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};

struct Ray {
    vec3 start;
    vec3 direction;
    float reach;
    float dither;
};

float transmittance(float distance) {
    return exp(-kOpticalDepth * distance / lighting.fog_distance);
}

// Per unit of length. Henyey and Greenstein's phase function, scaled to a mean of 1.
vec3 scattered_at(ShadedLight light, Ray ray, float distance) {
    const float g = 0.45;
    const vec3 offset = ray.start + distance * ray.direction;
    const Arrival arriving = arrival(light, offset);
    if (arriving.strength == vec3(0)) return vec3(0);
    const float phase = (1 - g * g) * pow(1 + g * g - 2 * g * dot(ray.direction, arriving.toward), -1.5);
    const float visibility =
        gnomon_visibility_from_eye(lighting.camera, light.index, offset + lighting.from_shadow_eye.xyz, vec3(0));
    return arriving.strength *
           (kAlbedo * visibility * phase * transmittance(distance) * kOpticalDepth / lighting.fog_distance);
}

// A sun's steps are equal in length. A local light's are equal in angle as it sees them, which puts them where it is
// bright: Kulla and Fajardo, "Importance Sampling Techniques for Path Tracing in Participating Media".
vec3 scattered(ShadedLight light, Ray ray) {
    const bool local = light.is_local != 0;
    const float nearest = dot(light.place.xyz - ray.start, ray.direction);
    const float miss =
        max(distance(ray.start + nearest * ray.direction, light.place.xyz), 1e-4 * lighting.fog_distance);
    vec2 span = vec2(0, ray.reach);
    if (local) {
        const float range = light.place.w;
        if (range > 0) span = clamp(nearest + vec2(-1, 1) * sqrt(max(range * range - miss * miss, 0)), 0, ray.reach);
        span = atan((span - nearest) / miss);
    }
    if (span.x >= span.y) return vec3(0);

    const int steps = local ? kLocalSteps : kSunSteps;
    const float stride = (span.y - span.x) / steps;
    vec3 sum = vec3(0);
    for (int i = 0; i < steps; ++i) {
        const float at = span.x + (i + ray.dither) * stride;
        const float past_nearest = miss * tan(at);
        const float stretch = local ? stride * (miss + past_nearest * past_nearest / miss) : stride;
        sum += stretch * scattered_at(light, ray, local ? nearest + past_nearest : at);
    }
    return sum;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_canvas(pixel)) return;
    const vec3 on_ray = offset_at(pixel, 0.5);
    const vec3 direction = ray_to(on_ray);
    const Ray ray = Ray(on_ray - direction * dot(on_ray, direction), direction, fog_length(pixel),
                        (kBayer[(pixel.y & 3) * 4 + (pixel.x & 3)] + 0.5) / 16);

    const float clearness = transmittance(ray.reach);
    vec3 sum = kAlbedo * (1 - clearness) * ambient_light(vec3(0, 1, 0));
    for (uint i = 0; i < lighting.light_count; ++i) sum += scattered(light_number(i), ray);
    imageStore(fog, pixel, vec4(min(sum, 1000), clearness));
}
