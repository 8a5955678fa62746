// Reads a camera's light grid: for each tile of pixels, the local lights that reach any of them.
#ifndef GNOMON_VIEWS_LIGHT_GRID_GLSL
#define GNOMON_VIEWS_LIGHT_GRID_GLSL

#include "views/frame.glsl"

// The grids' size is known only as each camera is marked, when the library's sets are already bound. So its passes go
// by an address, which a host's shader language may lack; a host's set is bound later, and has them all.
#ifdef GNOMON_GLSL
layout(set = kLookUpSet, binding = kLightGridsBinding, std430) restrict readonly buffer LightGrids {
    uint grid_words[];
};

struct GridTileAt {
    uint first_word;
};

GridTileAt grid_tile_from(uint camera, uint word) {
    return GridTileAt(cameras[camera].first_grid_word + word);
}

uint tile_light_count(GridTileAt tile) {
    return grid_words[tile.first_word];
}

uint tile_light_bits(GridTileAt tile, uint word) {
    return grid_words[tile.first_word + 1 + word];
}
#else
layout(buffer_reference, std430, buffer_reference_align = 4) buffer GridTileAt {
    uint count;
    uint bits[];
};

GridTileAt grid_tile_from(uint camera, uint word) {
    return GridTileAt(packUint2x32(cameras[camera].light_grid) + 4 * word);
}

uint tile_light_count(GridTileAt tile) {
    return tile.count;
}

uint tile_light_bits(GridTileAt tile, uint word) {
    return tile.bits[word];
}
#endif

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
    return grid_tile_from(camera, index * grid_tile_words(cameras[camera].light_words));
}

// At most the tile's count of times.
uint next_light(GridTileAt tile, inout LightCursor cursor) {
    while (cursor.bits == 0) cursor.bits = tile_light_bits(tile, ++cursor.word);
    const uint light = cursor.word * 32 + findLSB(cursor.bits);
    cursor.bits = without_lowest_bit(cursor.bits);
    return light;
}

// `rank` is under the tile's count.
uint light_of_rank(GridTileAt tile, uint rank) {
    uint word = 0;
    for (; bitCount(tile_light_bits(tile, word)) <= rank; ++word) rank -= bitCount(tile_light_bits(tile, word));
    return word * 32 + nth_bit(tile_light_bits(tile, word), rank);
}

// kMaxLights if the tile lacks it.
uint rank_of_light(GridTileAt tile, uint light) {
    const uint bits = tile_light_bits(tile, light / 32);
    uint rank = bitCount(bits & low_bits(light % 32));
    for (uint word = 0; word < light / 32; ++word) rank += bitCount(tile_light_bits(tile, word));
    return has_bit(bits, light % 32) ? rank : kMaxLights;
}

#endif
