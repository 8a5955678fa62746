#version 460
// Requests the pages that the camera's pixels will look up, of all the local lights that reach their tile.
#include "virtual/merge.glsl"
#include "virtual/tiles.glsl"

shared vec4 points[kBlockPixels][kTileThreads * kGroupTiles];

void mark_light(uint light) {
    const vec3 offset = offset_of_light(camera.index, light);
    const Marking marking = marking_of(kLocalKind, light, 0);
    Run run = kNoRun;
    for (int i = 0; i < kBlockPixels; ++i) {
        const vec4 point = points[i][gl_LocalInvocationIndex];
        if (point.w == 0) continue;
        const Run next = in_local_light(camera.index, light, point.xyz - offset, point.w);
        if (join(run, next)) continue;
        merge(marking, run);
        run = next;
    }
    merge(marking, run);
}

void main() {
    start_merging();
    if (gl_GlobalInvocationID.xy == uvec2(0)) atomicMax(tally.crowding, crowding(camera.index));
    TileAt tile = tile_at(camera.index, min(tile_corner(), camera.viewport.zw));
    uint left = tile_corner().x <= camera.viewport.z ? tile.count : 0;
    [[unroll]] for (int i = 0; i < kBlockPixels; ++i) points[i][gl_LocalInvocationIndex] = block_point(i);
    for (uint word = 0; left != 0; ++word) {
        for (uint bits = tile.bits[word]; bits != 0; bits &= bits - 1, --left) mark_light(word * 32 + findLSB(bits));
    }
    finish_merging(kLocalKind);
}
