// What place_triangle() hands on.
#ifndef GNOMON_RASTER_FRAGMENT_GLSL
#define GNOMON_RASTER_FRAGMENT_GLSL

#include "raster/corners.glsl"

layout(location = 0) in vec3 surface;
layout(location = 1) flat in uvec4 draw;

bool passes_alpha_test() {
    return draw.zw == uvec2(0) || is_solid(alpha_test_of(packUint2x32(draw.zw)), surface.xy);
}

#endif
