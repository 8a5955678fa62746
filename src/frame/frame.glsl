// The frame's lights and cameras. A shader that writes them or the views first defines GNOMON_FRAME_ACCESS as nothing.
#ifndef GNOMON_FRAME_FRAME_GLSL
#define GNOMON_FRAME_FRAME_GLSL

#include "frame/records.h"

#ifndef GNOMON_FRAME_ACCESS
#define GNOMON_FRAME_ACCESS restrict readonly
#endif

layout(set = kLookUpSet, binding = kFrameBinding, std430) GNOMON_FRAME_ACCESS buffer Frame {
    CameraRecord cameras[kMaxCameras];
    FrameState frame;
    LightRecord lights[];
};

layout(buffer_reference, std430, buffer_reference_align = 4) buffer TileAt {
    uint count;
    uint bits[];
};

TileAt tile_at(uint camera_index, ivec2 pixel) {
    const uvec2 tile = uvec2(pixel - cameras[camera_index].viewport.xy) / kTileSide;
    const uint index = tile.y * cameras[camera_index].tiles_across + tile.x;
    return TileAt(cameras[camera_index].tiles + uint64_t(index * (1 + cameras[camera_index].tile_words)) * 4);
}

// Spelt out and `precise`, so that every shader gets the same bits.
float exact_dot(vec3 a, vec3 b, float start) {
    precise float sum = fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, start)));
    return sum;
}

vec3 in_light_axes(uint light, vec3 v) {
    return vec3(exact_dot(lights[light].rows[0].xyz, v, 0), exact_dot(lights[light].rows[1].xyz, v, 0),
                exact_dot(lights[light].rows[2].xyz, v, 0));
}

vec3 position_high(uint light) {
    return vec3(lights[light].rows[0].w, lights[light].rows[1].w, lights[light].rows[2].w);
}

// Of a local light.
vec3 offset_of_light(uint camera_index, uint light) {
    precise vec3 offset = (position_high(light) - cameras[camera_index].eye_high.xyz) +
                          (lights[light].position_low.xyz - cameras[camera_index].eye_low.xyz);
    return offset;
}

// `from_light` is in world axes.
bool reaches(uint light, vec3 from_light) {
    const float squared = exact_dot(from_light, from_light, 0);
    const float range = lights[light].position_low.w;
    return squared > 0 && squared <= range * range &&
           exact_dot(lights[light].rows[2].xyz, from_light, 0) >= lights[light].least_cosine * sqrt(squared);
}

// The size that a pixel has at an offset, or would have if the camera turned to bring it into view.
float pixel_size_at(uint camera_index, vec3 offset) {
    const float w = dot(cameras[camera_index].rows[2], vec4(offset, 1));
    return max(w, length(offset) * cameras[camera_index].eye_low.w) * cameras[camera_index].eye_high.w;
}

#endif
