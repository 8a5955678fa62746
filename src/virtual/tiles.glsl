// For passes that give each tile of the screen a team of threads.
#ifndef GNOMON_VIRTUAL_TILES_GLSL
#define GNOMON_VIRTUAL_TILES_GLSL

#include "virtual/mark.glsl"

#include "frame/depth_buffer.glsl"

layout(local_size_x = kTileThreads, local_size_y = kGroupTiles) in;

const ivec2 kTileBlock = ivec2(4, 2); // a thread's pixels
const int kBlockPixels = kTileBlock.x * kTileBlock.y;

ivec2 tile_corner() {
    return camera.viewport.xy +
           ivec2(gl_WorkGroupID.x * kGroupTiles + gl_LocalInvocationID.y, gl_WorkGroupID.y) * kTileSide;
}

// As unproject(), with w = 0 for sky.
vec4 block_point(int index) {
    const int across = kTileSide / kTileBlock.x;
    const ivec2 block = ivec2(gl_LocalInvocationID.x % across, gl_LocalInvocationID.x / across);
    const ivec2 pixel =
        min(tile_corner() + block * kTileBlock + ivec2(index % kTileBlock.x, index / kTileBlock.x), camera.viewport.zw);
    const float depth = depth_at(pixel);
    return depth == 0 ? vec4(0) : unproject(pixel, depth);
}

#endif
