#version 460
#include "renderer/canvas.glsl"

const float kExposure = 0.7;
const float kHaloAngle = 0.02; // radians; a wider one would hide the shadows near the light
const float kFlush = 1e-4;     // the share of its distance by which a light may lie behind a surface, and still show

// Narkowicz, "ACES Filmic Tone Mapping Curve", then the sRGB transfer function.
vec3 to_display(vec3 light) {
    const vec3 x = light * kExposure;
    const vec3 linear = clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0, 1);
    return mix(1.055 * pow(linear, vec3(1 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// The 4 x 4 pixels round about sampled the fog at different depths, so their mean is smooth.
vec4 gathered_fog(ivec2 pixel) {
    const float own = fog_length(pixel);
    vec4 sum = vec4(0);
    float total = 0;
    for (int i = 0; i < 16; ++i) {
        const ivec2 other = pixel + ivec2(i & 3, i >> 2) - 1;
        if (!is_on_canvas(other)) continue;
        const float weight = 1 - smoothstep(0.1, 0.3, abs(fog_length(other) - own) / max(own, 1e-30));
        sum += weight * imageLoad(fog, other);
        total += weight;
    }
    return sum / total;
}

// Where a ray through `point` meets the plane of `u` and `v`, in units of each.
vec2 crossing(vec3 point, vec3 ray, vec3 u, vec3 v) {
    const float area = dot(cross(u, v), ray);
    return area != 0 ? vec2(dot(cross(point, v), ray), dot(cross(u, point), ray)) / area : vec2(2);
}

// A local light that has a size shows as a ball with a halo, a tube as such a ball slid along it, and a rectangle as
// itself.
vec3 glow_at(ivec2 pixel) {
    const bool sky = is_sky(pixel);
    const vec3 offset = sky ? offset_at(pixel, 0.5) : offset_at(pixel);
    const vec3 ray = ray_to(offset);
    const vec3 start = offset - ray * dot(offset, ray);
    vec3 sum = vec3(0);
    for (uint i = 0; i < lighting.light_count; ++i) {
        const ShadedLight light = light_number(i);
        const vec3 u = light.half_u.xyz, v = light.half_v.xyz;
        const vec2 at = crossing(start - light.place.xyz, ray, u, is_rect(light) ? v : cross(u, ray));
        const vec3 place = light.place.xyz + mat2x3(u, v) * clamp(at, -1, 1);
        const float nearest = dot(place, ray);
        const bool hidden = nearest <= 0 || (!sky && nearest * (1 - kFlush) > dot(offset, ray)) ||
                            dot(ray, light.toward.xyz) < light.toward.w;
        if (light.is_local == 0 || hidden) continue;
        if (is_rect(light) && max(abs(at.x), abs(at.y)) <= 1) sum += light.color.rgb / length(cross(u, v));
        if (light.radius == 0) continue;
        const vec3 miss = start + nearest * ray - place;
        const float falloff = light.radius / (dot(miss, miss) + light.radius * light.radius);
        const float past_rim = max(length(miss) - light.radius, 0) / (kHaloAngle * nearest);
        const float ball_share = light.radius / (light.radius + length(u));
        sum += light.color.rgb * (ball_share * falloff * falloff * exp(-past_rim * past_rim));
    }
    return min(sum * FloatsAt(lighting.local_gain).at[0], 1000);
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_canvas(pixel)) return;
    vec3 light = imageLoad(radiance, pixel).rgb + glow_at(pixel);
    if (lighting.fog_distance > 0) {
        const vec4 air = gathered_fog(pixel);
        light = light * air.a + air.rgb;
    }
    imageStore(picture, pixel, vec4(to_display(light), 1));
}
