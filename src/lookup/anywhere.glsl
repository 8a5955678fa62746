// What gnomon.glsl is made of. The build joins this file and its includes into one, and renames what they declare.
#ifndef GNOMON_LOOKUP_ANYWHERE_GLSL
#define GNOMON_LOOKUP_ANYWHERE_GLSL

#include "lookup/lamp_look_up.glsl"
#include "lookup/local_mask.glsl"
#include "lookup/visibility.glsl"
#include "views/light_grid.glsl"

// A host may pass anything, and helper invocations do. The record of a camera that this frame has not marked may point
// at memory that is gone.
bool is_marked(uint camera) {
    return camera < kMaxCameras && cameras[camera].frame_stamp == frame.stamp;
}

// Zero for one that has no direction. Its square may be out of a float's range.
vec3 unit_normal(vec3 normal) {
    const float size = largest(abs(normal));
    return is_finite(normal) && size > 1e-37 ? normalize(normal / min(size, 1e37)) : vec3(0);
}

// The nearest to where an offset lands on screen, if only as a seed for noise.
vec2 pixel_of_offset(uint camera, vec3 offset) {
    const vec4 point = vec4(offset, 1);
    const vec2 pixel = vec2(dot(cameras[camera].rows[0], point), dot(cameras[camera].rows[1], point)) /
                       max(abs(dot(cameras[camera].rows[2], point)), 1e-20);
    return floor(clamp(pixel, -1e5, 1e5) + 0.5);
}

// In the next two, `normal` has been through unit_normal().
bool is_shone_on(uint kind, uint camera, uint light, vec3 offset, vec3 normal) {
    const vec3 toward = toward_lit_side(kind, camera, light, offset, normal);
    return is_in_world(offset) && !(toward == vec3(0) || (normal != vec3(0) && dot(normal, toward) <= 0));
}

// `magnitude` is that of the numbers that the offset was worked out from.
Surface surface_of_host(uint camera, vec3 offset, vec3 normal, float magnitude) {
    const float pixel_size = pixel_size_at(camera, offset);
    const float rounding = (magnitude + length(offset)) / (1 << 22);
    // Hosts tend to pass shading normals, so the plane is not wholly trusted.
    Surface surface = point_in_air(offset, pixel_size, kLeastError * pixel_size + rounding, false);
    surface.normal = normal;
    surface.sight.is_in_crease = normal != vec3(0);
    surface.noise = noise_at(pixel_of_offset(camera, offset));
    return surface;
}

float local_visibility(uint camera, uint light, Surface surface) {
    return is_soft(light) ? lamp_visibility(camera, light, surface, kBatches)
                          : find_local_shadow(camera, light, surface).visible;
}

// `index` is the host's, like the one that walk_on() gives.
float visibility_at(uint camera, uint index, vec3 offset, vec3 normal, float magnitude) {
    if (!is_marked(camera) || index >= kMaxLights || frame.light_slots[index] == 0) return 0;
    const uint light = frame.light_slots[index] - 1;
    const uint kind = lights[light].kind;
    normal = unit_normal(normal);
    if (!is_shone_on(kind, camera, light, offset, normal)) return 0;
    const Surface surface = surface_of_host(camera, offset, normal, magnitude);
    if (kind == kLocalLight) return local_visibility(camera, light, surface);
    if (kind == kVirtualSun) return sun_visibility(kVirtualSun, camera, light, surface);
    if (kind == kCascadeSun) return sun_visibility(kCascadeSun, camera, light, surface);
    return find_shadow(kVarianceSun, false, camera, light, surface).visible;
}

float visibility_in_world(uint camera, uint index, vec3 position, vec3 normal) {
    return visibility_at(camera, index, offset_from_eye(camera % kMaxCameras, position), normal, length(position));
}

struct LightWalk {
    uint camera;
    ivec2 pixel;
    uvec4 mask;
    vec3 offset;
    vec3 normal;
    uint count;
    uint rank; // how many lights it has passed
    LightCursor cursor;
};

LightWalk start_walk(uint camera, ivec2 pixel, uvec4 mask, vec3 offset, vec3 normal) {
    const uint count =
        is_marked(camera) && has_grid_tile(camera, pixel) ? tile_light_count(grid_tile_at(camera, pixel)) : 0;
    return LightWalk(camera, pixel, mask, offset, unit_normal(normal), count, 0, kBeforeFirstLight);
}

bool walk_on(inout LightWalk walk, out uint index, out float visibility) {
    if (walk.rank == walk.count) return false;
    const uint light = next_light(grid_tile_at(walk.camera, walk.pixel), walk.cursor);
    index = lights[light].index;
    if (walk.rank < kPackedLights) {
        visibility = unpack_visibility(walk.mask, walk.count, walk.rank);
    } else if (is_shone_on(kLocalLight, walk.camera, light, walk.offset, walk.normal)) {
        const Surface surface = surface_of_host(walk.camera, walk.offset, walk.normal, 0);
        visibility = local_visibility(walk.camera, light, surface);
    } else {
        visibility = 0;
    }
    ++walk.rank;
    return true;
}

#endif
