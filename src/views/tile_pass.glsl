// For passes that give each tile of the light grid a row of threads, and each thread a block of its pixels.
#ifndef GNOMON_VIEWS_TILE_PASS_GLSL
#define GNOMON_VIEWS_TILE_PASS_GLSL

#include "views/depth_buffer.glsl"
#include "views/light_grid.glsl"

layout(local_size_x = kGridTileThreads, local_size_y = kGridTilesPerGroup) in;
layout(push_constant) uniform Push {
    GridPassParams params;
};

const ivec2 kThreadBlock = ivec2(4, 2);
const int kBlockPixels = kThreadBlock.x * kThreadBlock.y;

GNOMON_STATIC_ASSERT(kGridTileThreads == kGridTilePixels * kGridTilePixels / kBlockPixels);

// From the viewport's corner.
ivec2 tile_corner() {
    return ivec2(gl_WorkGroupID.x * kGridTilesPerGroup + gl_LocalInvocationID.y, gl_WorkGroupID.y) * kGridTilePixels;
}

bool tile_is_on_screen() {
    return params.depths.viewport.x + tile_corner().x <= params.depths.viewport.z;
}

GridTileAt own_tile() {
    return grid_tile_at(params.camera, params.depths.viewport.xy + tile_corner());
}

bool is_sky(PixelPoint point) {
    return point.pixel_size == 0;
}

PixelPoint block_point(int index) {
    const ivec2 block = place_in_block(gl_LocalInvocationID.x, kGridTilePixels / kThreadBlock);
    const ivec2 pixel =
        pixel_at(params.depths, tile_corner() + block * kThreadBlock + place_in_block(index, kThreadBlock));
    const float depth = depth_at(params.depths, pixel);
    return depth == kSkyDepth ? PixelPoint(vec3(0), 0) : unproject(params.depths, pixel, depth);
}

#endif
