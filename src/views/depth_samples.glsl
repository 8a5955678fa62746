// A few thousand pixels that stand for the whole depth buffer, for passes of one workgroup.
#ifndef GNOMON_VIEWS_DEPTH_SAMPLES_GLSL
#define GNOMON_VIEWS_DEPTH_SAMPLES_GLSL

#include "views/depth_buffer.glsl"

const uint kDepthSamples = 4096;

// A lone workgroup waits as long for its code as for its data, so its loops are unrolled only this far.
const uint kReadsTogether = 4;

// A rank-1 lattice, in which no two samples share a row or a column, so that it finds thin things too.
ivec2 sampled_pixel(DepthBuffer depths, uint index) {
    const uint golden_step = 2531; // the odd number nearest kDepthSamples over the golden ratio
    const vec2 place = (vec2((index * golden_step) % kDepthSamples, index) + 0.5) / kDepthSamples;
    return depths.viewport.xy + ivec2(place * vec2(size_of(viewport_of(depths))));
}

// False for the sky.
bool sample_depths(DepthBuffer depths, uint index, out PixelPoint point) {
    const bool is_absent = (depths.flags & kDepthsAbsent) != 0;
    const ivec2 pixel = is_absent ? ivec2(0) : sampled_pixel(depths, index);
    const float depth = depth_at(depths, pixel);
    point = unproject(depths, pixel, depth);
    return !is_absent && depth != kSkyDepth && point.pixel_size > 0;
}

#endif
