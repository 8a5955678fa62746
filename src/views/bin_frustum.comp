#version 460
// Fills the light grid of a camera with no depth buffer. A thread takes a tile, and lists the lights in range of its
// rays.
#define GNOMON_FRAME_ACCESS
#include "views/frustum.glsl"
#include "views/light_grid.glsl"

layout(push_constant) uniform Push {
    FrustumParams params;
};

// `middle` is the tile's. It is taken to go on past both ends, back to the eye and out for ever.
bool may_reach_tile(uint light, Segment middle) {
    const float length = distance(middle.near.position, middle.far.position);
    const vec3 direction = (middle.far.position - middle.near.position) / length;
    const vec3 to_light = offset_of_light(params.camera, light) - middle.near.position;
    const float along = dot(to_light, direction);
    const float range = lights[light].range;
    const float pixel_size = mix(middle.near.pixel_size, middle.far.pixel_size, (along + range) / length);
    return lights[light].kind == kLocalLight && pixel_size > 0 &&
           distance(to_light, direction * along) <= 1.001 * range + kGridTilePixels * pixel_size;
}

void main() {
    const ivec2 first = params.frustum.viewport.xy + ivec2(gl_GlobalInvocationID.xy) * kGridTilePixels;
    if (!has_grid_tile(params.camera, first)) return;
    const Segment middle = segment_through(params.frustum, first, vec2(0.5 * (kGridTilePixels - 1)));
    GridTileAt tile = grid_tile_at(params.camera, first);
    uint count = 0;
    for (uint word = 0; word < cameras[params.camera].light_words; ++word) {
        uint bits = 0;
        for (uint light = word * 32; light < min(word * 32 + 32, frame.light_count); ++light)
            bits |= uint(may_reach_tile(light, middle)) << (light % 32);
        tile.bits[word] = bits;
        count += bitCount(bits);
    }
    tile.count = count;
    atomicAdd(frame.lit_tiles[params.camera], count);
    if (gl_GlobalInvocationID.xy != uvec2(0)) return;
    const vec3 axis = cameras[params.camera].axis.xyz;
    frame.receiver_distances[params.camera] =
        uvec2(to_ordered(-dot(middle.near.position, axis)), to_ordered(dot(middle.far.position, axis)));
}
