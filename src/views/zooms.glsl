// A face's finest texels are a 8192nd of their distance from the light, which will not do for a far lamp. So round each
// camera such a lamp has *zooms*: narrow spot lights that stand in for it, each four times as fine as the last, like
// the levels of a clipmap. Their records follow the host's lights, and everything that draws and reads a face serves
// them.
#ifndef GNOMON_VIEWS_ZOOMS_GLSL
#define GNOMON_VIEWS_ZOOMS_GLSL

#include "views/frame.glsl"

// Of a zoom's half-width. The rest is for its filter.
const float kZoomServedShare = 0.95;

// The light whose faces serve a point: the finest of its zooms that has it and is wanted there, or else itself.
uint zoom_at(uint camera, uint light, vec3 offset, float pixel_size) {
    uint serving = light;
    for (uint i = 0; i < cameras[camera].zoom_count; ++i) {
        const uint zoom = cameras[camera].first_zoom + i;
        if (lights[zoom].parent != light || pixel_size >= lights[zoom].widest_pixel) continue;
        const vec3 point = in_light_axes(zoom, offset - offset_of_light(camera, zoom));
        if (largest(abs(point.xy)) * lights[zoom].focal < kZoomServedShare * point.z) serving = zoom;
    }
    return serving;
}

#endif
