#version 460
// There is no attachment: each fragment goes through the page table to the pool.
#include "raster/fragment.glsl"
#include "raster/store.glsl"

void main() {
    const ivec2 texel = ivec2(gl_FragCoord.xy);
    if (is_empty(intersect(Rect(texel, texel), dirty_texels(kKind, draw.x)))) return;
    const uint target = destination_of(draw.x, texel >> kPageShift, draw.y).target;
    if (target == 0) return;
    count_texel(target, texel & kPageTexels - 1);
    if (!passes_alpha_test()) return;
    keep_nearest(target, texel & kPageTexels - 1, kKind == kLocalKind ? surface.z * gl_FragCoord.w : surface.z);
}
