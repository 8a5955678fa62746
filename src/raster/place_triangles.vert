#version 460
// For pages, and for image layers when something else picks the layer.
#include "raster/place_triangle.glsl"

void main() {
    place_triangle();
}
