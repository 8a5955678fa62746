// What place_triangle() hands on.
#ifndef GNOMON_RASTER_FRAGMENT_GLSL
#define GNOMON_RASTER_FRAGMENT_GLSL

#include "raster/triangle.glsl"

layout(location = 0) in vec3 in_uvt;
layout(location = 1) in float in_depth;
layout(location = 2) flat in uint in_view_index;
layout(location = 3) flat in uint in_cache_layer;
layout(location = 4) flat in uvec2 in_alpha_mesh;
layout(location = 5) flat in uint in_style;

// All of a triangle's fragments must call it.
mat2 uv_steps() {
    return mat2(dFdx(in_uvt.xy), dFdy(in_uvt.xy));
}

bool passes_alpha_test(mat2 uv_steps) {
    if (in_alpha_mesh == uvec2(0)) return true;
    const AlphaTest test = alpha_test_of(packUint2x32(in_alpha_mesh));
    const AlphaSampler alpha = sampler_of(test, uv_steps, in_style);
    const vec2 uv = in_mask(test, alpha, in_uvt.xy);
    if (alpha.has_micromap) {
        const uint state = micromap_at(test, uv);
        if ((state & alpha.unsure_cells) == 0) return (state & kSolidCell) != 0;
    }
    return is_solid(kAnyVertexAlpha ? with_transparency(test, in_uvt.z) : test, alpha, uv, ivec2(gl_FragCoord.xy));
}

#endif
