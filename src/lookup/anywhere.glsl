// What gnomon.glsl is made of. The build joins this file and its includes into one, and renames what they declare.
#ifndef GNOMON_LOOKUP_ANYWHERE_GLSL
#define GNOMON_LOOKUP_ANYWHERE_GLSL

#include "lookup/any_light.glsl"
#include "lookup/local_mask.glsl"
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

// `index` is the host's, like the one that walk_on() gives. Here and in start_walk(), so is the eye that `offset` is
// from.
float visibility_at(uint camera, uint index, vec3 offset, vec3 normal, float magnitude) {
    if (!is_marked(camera) || index >= kMaxLights || frame.light_slots[index] == 0) return 0;
    const uint light = frame.light_slots[index] - 1;
    const uint kind = lights[light].kind;
    offset += cameras[camera].apex.xyz;
    normal = unit_normal(normal);
    if (!is_shone_on(kind, camera, light, offset, normal)) return 0;
    return any_visibility(camera, light, surface_of_host(camera, offset, normal, magnitude));
}

float visibility_in_world(uint camera, uint index, vec3 position, vec3 normal) {
    const vec3 offset = offset_from_eye(camera % kMaxCameras, position) - cameras[camera % kMaxCameras].apex.xyz;
    return visibility_at(camera, index, offset, normal, length(position));
}

struct LightWalk {
    uint camera;
    GridTileAt tile;
    uvec4 mask;
    vec3 offset;
    vec3 normal;
    uint count;
    uint rank; // how many lights it has passed
    LightCursor cursor;
};

LightWalk start_walk(uint camera, ivec2 pixel, uvec4 mask, vec3 offset, vec3 normal) {
    GridTileAt tile = grid_tile_at(camera % kMaxCameras, pixel);
    const uint count = is_marked(camera) && has_grid_tile(camera, pixel) ? tile_light_count(tile) : 0;
    return LightWalk(camera, tile, mask, offset + cameras[camera % kMaxCameras].apex.xyz, unit_normal(normal), count, 0,
                     kBeforeFirstLight);
}

bool walk_on(inout LightWalk walk, out uint index, out float visibility) {
    const bool has_more = walk.rank != walk.count;
    index = 0;
    visibility = 0;
    if (has_more) {
        const uint light = next_light(walk.tile, walk.cursor);
        if (walk.rank < kPackedLights && walk.mask != kUnresolvedMask) {
            visibility = unpack_visibility(walk.mask, walk.count, walk.rank);
        } else {
            if (is_shone_on(kLocalLight, walk.camera, light, walk.offset, walk.normal))
                visibility =
                    local_visibility(walk.camera, light, surface_of_host(walk.camera, walk.offset, walk.normal, 0));
            // It has no more to give, and so needs no registers during a look-up.
            walk.mask = kUnresolvedMask;
        }
        index = lights[light].index;
        ++walk.rank;
    }
    return has_more;
}

#endif
