// What place_triangle() hands on.
#ifndef GNOMON_RASTER_FRAGMENT_GLSL
#define GNOMON_RASTER_FRAGMENT_GLSL

#include "raster/triangle.glsl"

layout(location = 0) in vec3 in_uvt;
layout(location = 1) in float in_depth;
layout(location = 2) flat in uint in_view_index;
layout(location = 3) flat in uint in_cache_layer;
layout(location = 4) flat in uvec2 in_alpha_mesh;
layout(location = 5) flat in uint in_dither_seed;

// All of a triangle's fragments must call it. Only dithering needs it.
mat2 uv_steps() {
    if (!kAnySoft) return mat2(0);
    return mat2(dFdx(in_uvt.xy), dFdy(in_uvt.xy));
}

bool passes_alpha_test(mat2 uv_steps) {
    if (in_alpha_mesh == uvec2(0)) return true;
    const AlphaTest test = alpha_test_of(packUint2x32(in_alpha_mesh));
    const Dither dither = dither_of(test, uv_steps, kAnySoft ? in_dither_seed : kNoDitherSeed);
    return is_solid(kAnyVertexAlpha ? with_transparency(test, in_uvt.z) : test, dither, in_uvt.xy,
                    ivec2(gl_FragCoord.xy));
}

#endif
