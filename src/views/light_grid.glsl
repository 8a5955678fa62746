// Reads a camera's light grid: for each tile of pixels, the local lights that reach any of them.
#ifndef GNOMON_VIEWS_LIGHT_GRID_GLSL
#define GNOMON_VIEWS_LIGHT_GRID_GLSL

#include "views/frame.glsl"

layout(buffer_reference, std430, buffer_reference_align = 4) buffer GridTileAt {
    uint count;
    uint bits[];
};

// A place in a tile's list of lights.
struct LightCursor {
    uint word;
    uint bits; // left in that word
};

const LightCursor kBeforeFirstLight = LightCursor(~0u, 0);

bool has_grid_tile(uint camera, ivec2 pixel) {
    const ivec4 viewport = cameras[camera].viewport;
    return cameras[camera].light_words != 0 && pixel == clamp(pixel, viewport.xy, viewport.zw);
}

GridTileAt grid_tile_at(uint camera, ivec2 pixel) {
    const uvec2 tile = uvec2(pixel - cameras[camera].viewport.xy) / kGridTilePixels;
    const uint index = tile.y * cameras[camera].tiles_across + tile.x;
    return GridTileAt(cameras[camera].light_grid + index * grid_tile_bytes(cameras[camera].light_words));
}

// At most the tile's count of times.
uint next_light(GridTileAt tile, inout LightCursor cursor) {
    while (cursor.bits == 0) cursor.bits = tile.bits[++cursor.word];
    const uint light = cursor.word * 32 + findLSB(cursor.bits);
    cursor.bits = without_lowest_bit(cursor.bits);
    return light;
}

// `rank` is under the tile's count.
uint light_of_rank(GridTileAt tile, uint rank) {
    uint word = 0;
    for (; bitCount(tile.bits[word]) <= rank; ++word) rank -= bitCount(tile.bits[word]);
    return word * 32 + nth_bit(tile.bits[word], rank);
}

// kMaxLights if the tile lacks it.
uint rank_of_light(GridTileAt tile, uint light) {
    const uint bits = tile.bits[light / 32];
    uint rank = bitCount(bits & low_bits(light % 32));
    for (uint word = 0; word < light / 32; ++word) rank += bitCount(tile.bits[word]);
    return has_bit(bits, light % 32) ? rank : kMaxLights;
}

#endif
