#version 460
// For all image layers in one pass.
#extension GL_ARB_shader_viewport_layer_array : require
#include "raster/place_triangle.glsl"

void main() {
    gl_Layer = int(image_layer_of(place_triangle()));
}
