#ifndef GNOMON_RASTER_FILL_GLSL
#define GNOMON_RASTER_FILL_GLSL

#include "raster/tables.glsl"
#include "raster/triangle.glsl"

// Threads that draw together step through a triangle in blocks of this shape, which keeps their atomics adjacent.
const ivec2 kTeamBlock = ivec2(8, 4);
const uint kTeamThreads = 32;

ivec2 place_in_block(uint thread) {
    return ivec2(thread % kTeamBlock.x, thread % kTeamThreads / kTeamBlock.x);
}

void write_texel(Shape shape, MeshHeader mesh, ivec2 offset, ivec2 pool_texel) {
    const uint depth = to_ordered(clamp(evaluate(shape.depth, offset), shape.depth_range.x, shape.depth_range.y));
    if (mesh.alpha_mask != 0 && !is_solid(mesh, vec2(evaluate(shape.u, offset), evaluate(shape.v, offset)))) return;
    imageAtomicMax(pool, pool_texel, depth);
}

#endif
