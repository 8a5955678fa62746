#version 460
// Gives a camera's zooms to the local lights that are too far from its receivers for their own faces, the neediest
// first. The threads share out the lights.
#define GNOMON_FRAME_ACCESS
#include "base/hash.glsl"
#include "views/caster_box.glsl"
#include "views/faces.glsl"
#include "views/receivers.h"

const uint kThreads = 256;
layout(local_size_x = kThreads) in;
layout(push_constant) uniform Push {
    PlaceZoomsParams params;
};

// A light has none until its finest texels are this many times as wide as the nearest receiver wants.
const float kLeastShortfall = 2;

// In a zoom's finest texels. Floats place a caster to about half a texel at the first distance, so a zoom stands no
// further off, unless there are casters beyond; at twice that, no finer one is of any use.
const float kZoomDistance = 1 << 21;
const float kZoomHalfWidth = kViewTexels / 2;
const float kZoomStep = kZoomHalfWidth / 4; // between the places that it may be aimed at

shared uint neediest; // its number of zooms above the light's own
shared uint zoom_count;

float caster_reach() {
    return has_caster_box(params.camera) ? reach_of(caster_box(params.camera)) : params.caster_reach;
}

// Along the camera's middle ray: the least and the greatest.
vec2 receiver_distances() {
    const uvec2 stored = frame.receiver_distances[params.camera];
    return vec2(-from_ordered(stored.x), from_ordered(stored.y));
}

vec3 on_middle_ray(float distance) {
    return params.origin + params.ray * distance;
}

// The exponents of a light's zooms' finest texels, which are even, so that they stay the same as the camera moves.
struct Exponents {
    int coarsest;
    int finest;
};

int even_exponent_of(float size) {
    return int(exponent_of(size)) & ~1;
}

Exponents exponents_wanted(uint light) {
    const vec3 nearest = on_middle_ray(receiver_distances().x);
    const float distance = distance(nearest, offset_of_light(params.camera, light));
    const float own_texel = distance / mip_focal(light, 0);
    const float wanted = pixel_size_at(params.camera, nearest) * lights[light].texel_scale;
    if (lights[light].kind != kLocalLight || distance > 1.25 * lights[light].range ||
        own_texel < kLeastShortfall * wanted)
        return Exponents(0, 2);

    // One that takes in every caster will do for all that is further off.
    const float coarsest = min(0.7 * own_texel, 8 * caster_reach() / kZoomHalfWidth);
    const int finest = even_exponent_of(max(wanted, 2 * min(distance, 2 * caster_reach()) / kZoomDistance));
    return Exponents(max(even_exponent_of(coarsest), finest), finest);
}

uint count_of(Exponents exponents) {
    return (exponents.coarsest + 2 - exponents.finest) / 2;
}

// The offset of the middle of a zoom. It stays at the eye, which keeps the cache as the camera turns, unless the zoom's
// receivers would then fall outside: a long lens, or an orthographic one.
vec3 zoom_centre(float texel, float widest_pixel) {
    vec2 served = receiver_distances();
    if (cameras[params.camera].least_w != 0) {
        const float per_distance = pixel_size_at(params.camera, params.ray);
        served = clamp(vec2(0.25, 1) * widest_pixel / per_distance, served.x, served.y);
    }
    const float middle = 0.5 * (served.x + served.y);
    const float slack = max(0.6 * kZoomHalfWidth * texel - 0.5 * (served.y - served.x), 0);
    return on_middle_ray(clamp(0, middle - slack, middle + slack));
}

uint hash_in(uint hash, vec4 values) {
    const uvec4 terms = (floatBitsToUint(values) ^ (floatBitsToUint(values) >> 15)) * kHashFactors;
    hash = (hash + terms.x + terms.y + terms.z + terms.w) * kHashFactors.x;
    return hash ^ (hash >> 15);
}

// `widest_texel` is what a receiver must want less than, to be served by it.
LightRecord zoom_of(uint light, float texel, float widest_texel) {
    LightRecord zoom = lights[light];
    zoom.parent = light;
    zoom.widest_pixel = widest_texel / zoom.texel_scale;
    zoom.faces = 1;
    zoom.least_cosine = -2;

    // It is aimed at a point of a lattice, in two floats an axis, so that it seldom changes.
    const float step = kZoomStep * texel;
    const vec3 eye = cameras[params.camera].eye_high.xyz;
    precise vec3 near_eye = round(eye / step) * step;
    precise vec3 rest = (eye - near_eye) + cameras[params.camera].eye_low.xyz + zoom_centre(texel, zoom.widest_pixel);
    precise vec3 aim_high = near_eye + round(rest / step) * step;
    precise vec3 aim_low = round(rest / step) * step - (aim_high - near_eye);
    precise vec3 to_aim = (aim_high - zoom.position_high.xyz) + (aim_low - zoom.position_low.xyz);

    // Askew to every axis, as a sun's grid is.
    const vec3 z = normalize(to_aim);
    const vec3 askew = vec3(0.8, -0.576, 0.168);
    const vec3 y = normalize(cross(z, abs(dot(z, askew)) < 0.9 ? askew : askew.yzx));
    zoom.axes = vec4[](vec4(cross(y, z), 0), vec4(y, 0), vec4(z, 0));

    const float furthest = max(kZoomDistance * texel, power_of(exponent_of(caster_reach()) + 1));
    const float distance = min(length(to_aim), furthest);
    if (distance == furthest) {
        zoom.size *= distance / length(to_aim);
        zoom.position_high = vec4(aim_high, 0);
        zoom.position_low = vec4(aim_low - z * distance, 0);
    }
    zoom.focal = distance / (kZoomHalfWidth * texel);
    // The host's lights count their epochs from 1.
    zoom.epoch = hash_in(hash_in(zoom.epoch, vec4(aim_high, texel)), vec4(aim_low, distance)) | (1u << 31);
    return zoom;
}

// If there is no room for all, the nearest receivers lose sharpness first.
void add_zooms(uint light) {
    const Exponents exponents = exponents_wanted(light);
    const uint count = min(count_of(exponents), params.capacity - zoom_count);
    const float own_texel =
        distance(on_middle_ray(receiver_distances().x), offset_of_light(params.camera, light)) / mip_focal(light, 0);
    [[dont_unroll]] for (uint i = 0; i < count; ++i) {
        const float texel = power_of(exponents.coarsest - 2 * i);
        lights[params.first_zoom + zoom_count + i] = zoom_of(light, texel, i == 0 ? own_texel : 4 * texel);
    }
    zoom_count += count;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (params.leader != params.camera) {
        if (thread == 0) cameras[params.camera].zoom_count = cameras[params.leader].zoom_count;
        return;
    }
    if (frame.receiver_distances[params.camera].y == 0) return;
    if (thread == 0) zoom_count = 0;

    for (uint last = ~0u; last != 0;) {
        if (thread == 0) neediest = 0;
        barrier();
        for (uint light = thread; light < frame.light_count && zoom_count < params.capacity; light += kThreads) {
            const uint need = count_of(exponents_wanted(light)) * kMaxLights + light;
            if (need >= kMaxLights && need < last) atomicMax(neediest, need);
        }
        barrier();
        last = neediest;
        if (thread == 0 && last != 0) add_zooms(last % kMaxLights);
        barrier();
    }
    if (thread == 0) cameras[params.camera].zoom_count = zoom_count;
}
