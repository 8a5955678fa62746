// The frame's cameras, lights and listed views. A shader that writes any first defines GNOMON_FRAME_ACCESS as nothing.
#ifndef GNOMON_VIEWS_FRAME_GLSL
#define GNOMON_VIEWS_FRAME_GLSL

#include "base/bits.glsl"
#include "base/rect.glsl"
#include "base/vectors.glsl"
#include "gpu/bindings.h"
#include "views/view.h"

#ifndef GNOMON_FRAME_ACCESS
#define GNOMON_FRAME_ACCESS restrict readonly
#endif

layout(set = kLookUpSet, binding = kFrameBinding, std430) GNOMON_FRAME_ACCESS buffer Frame {
    CameraRecord cameras[kMaxCameras];
    FrameState frame;
    LightRecord lights[];
};
layout(set = kLookUpSet, binding = kViewsBinding, std430) GNOMON_FRAME_ACCESS buffer Views {
    View views[];
};

// Whether an offset that a host has given can be looked up: it is a number, and its square is one too.
bool is_in_world(vec3 offset) {
    return is_finite(offset) && largest(abs(offset)) < 1e17;
}

vec3 offset_from_eye(uint camera, vec3 position) {
    return (position - cameras[camera].eye_high.xyz) - cameras[camera].eye_low.xyz;
}

// The size that a pixel has at an offset, or would have if the camera turned to bring it into view.
float pixel_size_at(uint camera, vec3 offset) {
    const float w = dot(cameras[camera].rows[2], vec4(offset, 1));
    return max(w, distance(offset, cameras[camera].apex.xyz) * cameras[camera].least_w) * cameras[camera].pixel_scale;
}

// The number of the clipmap or the set of cascades that a sun has for a camera.
uint sun_map_of(uint camera, uint light) {
    return cameras[camera].sun_maps[lights[light].sun];
}

bool is_soft(uint light) {
    return lights[light].size > 0;
}

vec3 light_axis(uint light, int axis) {
    return lights[light].axes[axis].xyz;
}

vec3 toward_sun(uint light) {
    return light_axis(light, 2);
}

vec3 in_light_axes(uint light, vec3 v) {
    return vec3(exact_dot(light_axis(light, 0), v, 0), exact_dot(light_axis(light, 1), v, 0),
                exact_dot(light_axis(light, 2), v, 0));
}

// Of a local light.
vec3 offset_of_light(uint camera, uint light) {
    precise vec3 offset = (lights[light].position_high.xyz - cameras[camera].eye_high.xyz) +
                          (lights[light].position_low.xyz - cameras[camera].eye_low.xyz);
    return offset;
}

// `from_light` is in world axes.
bool reaches(uint light, vec3 from_light) {
    const float squared = exact_dot(from_light, from_light, 0);
    const float range = lights[light].range;
    return squared > 0 && squared <= range * range &&
           exact_dot(light_axis(light, 2), from_light, 0) >= lights[light].least_cosine * sqrt(squared);
}

// Unit length; zero if the light does not reach the point.
vec3 toward_light(uint light_kind, uint camera, uint light, vec3 offset) {
    if (light_kind != kLocalLight) return toward_sun(light);
    const vec3 from_light = offset - offset_of_light(camera, light);
    return reaches(light, from_light) ? -normalize(from_light) : vec3(0);
}

#endif
