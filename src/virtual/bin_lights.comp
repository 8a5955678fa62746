#version 460
// Lists, for each tile, the local lights that reach any of its pixels: first by the box round them, then one by one.
#define GNOMON_FRAME_ACCESS
#include "virtual/tiles.glsl"

const uint kChunkWords = 8;

shared uint bounds[kGroupTiles][6]; // through to_ordered(); the lower corner is negated
shared uint candidates[kGroupTiles][kChunkWords];
shared uint found[kGroupTiles][kChunkWords];
shared uint counts[kGroupTiles];

vec4 points[kBlockPixels];

void measure_tile(uint tile) {
    vec3 low = vec3(3e38);
    vec3 high = vec3(-3e38);
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        points[i] = block_point(i);
        if (points[i].w == 0) continue;
        low = min(low, points[i].xyz);
        high = max(high, points[i].xyz);
    }
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicMax(bounds[tile][axis], to_ordered(-low[axis]));
        atomicMax(bounds[tile][3 + axis], to_ordered(high[axis]));
    }
}

uint find_candidates(uint tile, uint word) {
    const vec3 low = -from_ordered(uvec3(bounds[tile][0], bounds[tile][1], bounds[tile][2]));
    const vec3 high = from_ordered(uvec3(bounds[tile][3], bounds[tile][4], bounds[tile][5]));
    const uint light = word * 32 + gl_LocalInvocationID.x;
    if (light >= frame.light_count || lights[light].kind != kLocalLight || low.x > high.x) return 0;
    const vec3 offset = offset_of_light(camera.index, light);
    return uint(distance(offset, clamp(offset, low, high)) <= lights[light].position_low.w * 1.001)
           << gl_LocalInvocationID.x;
}

uint reaching_block(uint word, uint bits) {
    uint reaching = 0;
    for (; bits != 0; bits &= bits - 1) {
        const uint light = word * 32 + findLSB(bits);
        const vec3 offset = offset_of_light(camera.index, light);
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if (points[i].w != 0 && reaches(light, points[i].xyz - offset)) reaching |= bits & -bits;
        }
    }
    return reaching;
}

void main() {
    const uint tile = gl_LocalInvocationID.y;
    const uint thread = gl_LocalInvocationID.x;
    const bool on_screen = tile_corner().x <= camera.viewport.z;
    if (thread < 6) bounds[tile][thread] = 0;
    if (thread == 0) counts[tile] = 0;
    barrier();
    measure_tile(tile);

    const uint words = cameras[camera.index].tile_words;
    for (uint first = 0; first < words; first += kChunkWords) {
        if (thread < kChunkWords) candidates[tile][thread] = found[tile][thread] = 0;
        barrier();
        for (uint word = 0; word < min(kChunkWords, words - first); ++word) {
            const uint bit = find_candidates(tile, first + word);
            if (bit != 0) atomicOr(candidates[tile][word], bit);
        }
        barrier();
        for (uint word = 0; word < min(kChunkWords, words - first); ++word) {
            const uint bits = reaching_block(first + word, candidates[tile][word]);
            if (bits != 0) atomicOr(found[tile][word], bits);
        }
        barrier();
        if (on_screen && thread < min(kChunkWords, words - first)) {
            tile_at(camera.index, tile_corner()).bits[first + thread] = found[tile][thread];
            atomicAdd(counts[tile], bitCount(found[tile][thread]));
        }
    }
    barrier();
    if (on_screen && thread == 0) {
        tile_at(camera.index, tile_corner()).count = counts[tile];
        atomicAdd(frame.lit_tiles[camera.index], counts[tile]);
    }
}
