#version 460
// There is no attachment: each fragment goes through the page table to the pool.
#include "raster/fragment.glsl"
#include "raster/store.glsl"

void main() {
    const ivec2 texel = ivec2(gl_FragCoord.xy);
    if (is_empty(intersect(Rect(texel, texel), dirty_texels(kKind, draw.x)))) return;
    const Destination destination = destination_of(draw.x, texel >> kPageShift, draw.y);
    if (destination.target == 0) return;
    count_texel(destination, texel & kPageTexels - 1);
    if (!passes_alpha_test()) return;
    keep_nearest(destination, texel & kPageTexels - 1, kKind == kLocalKind ? surface.z * gl_FragCoord.w : surface.z);
}
