// What place_triangle() hands on.
#ifndef GNOMON_RASTER_FRAGMENT_GLSL
#define GNOMON_RASTER_FRAGMENT_GLSL

#include "raster/triangle.glsl"

layout(location = 0) in vec2 in_uv;
layout(location = 1) in float in_depth;
layout(location = 2) flat in uint in_view_index;
layout(location = 3) flat in uint in_cache_layer;
layout(location = 4) flat in uvec2 in_alpha_mesh;

bool passes_alpha_test() {
    return in_alpha_mesh == uvec2(0) || is_solid(alpha_test_of(packUint2x32(in_alpha_mesh)), in_uv);
}

#endif
