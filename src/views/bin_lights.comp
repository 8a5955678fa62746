#version 460
// Fills the light grid. A tile's lights are culled first by the box round its points, and then those that reach
// only a part of that point by point.
#define GNOMON_FRAME_ACCESS
#include "views/tile_pass.glsl"

const uint kChunkWords = 8; // of lights, at a time

GNOMON_STATIC_ASSERT(kGridTileThreads == 32); // each tests one bit of a word

shared uint bounds[kGridTilesPerGroup][6]; // through to_ordered(); the lower corner is negated
shared uint candidates[kGridTilesPerGroup][kChunkWords];
shared uint found[kGridTilesPerGroup][kChunkWords];
shared uint counts[kGridTilesPerGroup];

PixelPoint points[kBlockPixels];

void measure_tile(uint tile) {
    PointBounds own = kNoPoints;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
        points[i] = block_point(i);
        if (!is_sky(points[i])) add_point(own, points[i]);
    }
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicMax(bounds[tile][axis], to_ordered(-own.low.position[axis]));
        atomicMax(bounds[tile][3 + axis], to_ordered(own.high.position[axis]));
    }
}

// For place_zooms, to which one pixel of each tile is enough.
void note_distance(PixelPoint point) {
    const float distance = dot(point.position, cameras[params.camera].axis.xyz);
    const uvec2 ordered = uvec2(to_ordered(-distance), to_ordered(distance));
    [[unroll]] for (int i = 0; i < 2; ++i) {
        if (ordered[i] > frame.receiver_distances[params.camera][i])
            atomicMax(frame.receiver_distances[params.camera][i], ordered[i]);
    }
}

// A thread takes a light, and all the workgroup's tiles, since reading the light is most of the work. It is found at
// once for a tile whose whole box it reaches.
void cull_light(uint first_word, uint place) {
    const uint light = first_word * 32 + place;
    if (light >= frame.light_count || lights[light].kind != kLocalLight) return;
    const vec3 offset = offset_of_light(params.camera, light);
    const float range = lights[light].range;
    const float sure_range = lights[light].least_cosine < -1 ? 0.999 * range : 0;
    [[unroll]] for (uint tile = 0; tile < kGridTilesPerGroup; ++tile) {
        const vec3 low = -from_ordered(uvec3(bounds[tile][0], bounds[tile][1], bounds[tile][2]));
        const vec3 high = from_ordered(uvec3(bounds[tile][3], bounds[tile][4], bounds[tile][5]));
        if (low.x > high.x || distance(offset, clamp(offset, low, high)) > 1.001 * range) continue;
        if (length(max(abs(low - offset), abs(high - offset))) < sure_range) {
            atomicOr(found[tile][place / 32], 1u << (place % 32));
        } else {
            atomicOr(candidates[tile][place / 32], 1u << (place % 32));
        }
    }
}

// Those of a word's lights that reach any of this thread's points.
uint reaching_block(uint word, uint bits) {
    uint reaching = 0;
    for (; bits != 0; bits = without_lowest_bit(bits)) {
        const uint light = word * 32 + findLSB(bits);
        const vec3 offset = offset_of_light(params.camera, light);
        [[unroll]] for (int i = 0; i < kBlockPixels; ++i) {
            if (!is_sky(points[i]) && reaches(light, points[i].position - offset)) reaching |= lowest_bit(bits);
        }
    }
    return reaching;
}

void main() {
    const uint tile = gl_LocalInvocationID.y;
    const uint thread = gl_LocalInvocationID.x;
    if (thread < 6) bounds[tile][thread] = 0;
    if (thread == 0) counts[tile] = 0;
    barrier();
    measure_tile(tile);

    const uint words = cameras[params.camera].light_words;
    for (uint first = 0; first < words; first += kChunkWords) {
        const uint chunk_words = min(kChunkWords, words - first);
        if (thread < kChunkWords) candidates[tile][thread] = found[tile][thread] = 0;
        barrier();
        for (uint word = tile; word < chunk_words; word += kGridTilesPerGroup) cull_light(first, word * 32 + thread);
        barrier();
        for (uint word = 0; word < chunk_words; ++word) {
            const uint bits = reaching_block(first + word, candidates[tile][word]);
            if (bits != 0) atomicOr(found[tile][word], bits);
        }
        barrier();
        if (tile_is_on_screen() && thread < chunk_words) {
            own_tile().bits[first + thread] = found[tile][thread];
            atomicAdd(counts[tile], bitCount(found[tile][thread]));
        }
    }
    barrier();
    if (tile_is_on_screen() && thread == 0) {
        own_tile().count = counts[tile];
        atomicAdd(frame.lit_tiles[params.camera], counts[tile]);
        if (!is_sky(points[0]) && counts[tile] != 0) note_distance(points[0]);
    }
}
