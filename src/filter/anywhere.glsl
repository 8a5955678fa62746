// What gnomon.glsl is made of. The build joins this file and its includes into one, and renames what they declare.
#ifndef GNOMON_FILTER_ANYWHERE_GLSL
#define GNOMON_FILTER_ANYWHERE_GLSL

#include "filter/packed.glsl"
#include "filter/visibility.glsl"

vec3 offset_from_eye(uint camera_index, vec3 position) {
    return (position - cameras[camera_index].eye_high.xyz) - cameras[camera_index].eye_low.xyz;
}

// `magnitude` is that of the numbers that the offset was worked out from.
float visibility_at(uint camera_index, uint light, vec3 offset, vec3 normal, float magnitude) {
    const uint kind = light < frame.light_count ? lights[light].kind : kNoLight;
    if (kind == kNoLight) return 0;
    const vec3 toward = toward_light(kind, camera_index, light, offset);
    if (toward == vec3(0) || (normal != vec3(0) && dot(normal, toward) <= 0)) return 0;

    const vec4 point = vec4(offset, 1);
    const vec2 pixel = vec2(dot(cameras[camera_index].rows[0], point), dot(cameras[camera_index].rows[1], point)) /
                       max(abs(dot(cameras[camera_index].rows[2], point)), 1e-20);
    const float size = pixel_size_at(camera_index, offset);
    // Hosts tend to pass shading normals, so the plane is not wholly trusted.
    const Surface surface = Surface(offset, size, normal == vec3(0) ? normal : normalize(normal),
                                    0.015 * size + (magnitude + length(offset)) / (1 << 22), false, 0, false,
                                    noise_at(floor(clamp(pixel, -1e5, 1e5) + 0.5)), kNoCanopy);
    if (kind == kVirtualSun) return filter_light(kVirtualSun, true, camera_index, light, surface);
    if (kind == kLocalLight) return filter_light(kLocalLight, true, camera_index, light, surface);
    if (kind == kCascadeSun) return filter_light(kCascadeSun, true, camera_index, light, surface);
    return filter_light(kVarianceSun, false, camera_index, light, surface);
}

struct LightWalk {
    uint camera_index;
    ivec2 pixel;
    uvec4 mask;
    vec3 offset;
    vec3 normal;
    uint count;
    uint rank; // how many lights it has passed
    uint word;
    uint bits; // left in that word
};

LightWalk start_walk(uint camera_index, ivec2 pixel, uvec4 mask, vec3 offset, vec3 normal) {
    const uint count = cameras[camera_index].tile_words == 0 ? 0 : tile_at(camera_index, pixel).count;
    return LightWalk(camera_index, pixel, mask, offset, normal, count, 0, ~0u, 0);
}

bool walk_on(inout LightWalk walk, out uint light, out float visibility) {
    if (walk.rank == walk.count) return false;
    while (walk.bits == 0) walk.bits = tile_at(walk.camera_index, walk.pixel).bits[++walk.word];
    light = walk.word * 32 + findLSB(walk.bits);
    walk.bits &= walk.bits - 1;
    if (walk.rank < kPackedLights) {
        visibility = unpack_visibility(walk.mask, walk.count, walk.rank);
    } else {
        visibility = visibility_at(walk.camera_index, light, walk.offset, walk.normal, 0);
    }
    ++walk.rank;
    return true;
}

#endif
