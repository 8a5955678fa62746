#version 460
// There is no attachment: each fragment goes through the page table to the pool.
#include "raster/fragment.glsl"
#include "raster/store.glsl"

void main() {
    const ivec2 texel = ivec2(gl_FragCoord.xy);
    const mat2 steps = uv_steps();
    if (is_empty(intersect(Rect(texel, texel), dirty_texels(kStorage, in_view_index)))) return;
    const Target target = target_of(in_view_index, page_of_texel(texel), in_cache_layer);
    if (target.number == kNoTarget) return;
    count_texel(target, texel_in_page(texel));
    if (!passes_alpha_test(steps)) return;
    keep_nearest(target, texel_in_page(texel),
                 kProjection == kPerspective ? in_depth * gl_FragCoord.w : styled(in_depth, in_style));
}
