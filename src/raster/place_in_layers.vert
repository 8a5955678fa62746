#version 460
// For all cascades in one pass.
#extension GL_ARB_shader_viewport_layer_array : require
#include "raster/place_triangle.glsl"

void main() {
    gl_Layer = int(place_triangle());
}
