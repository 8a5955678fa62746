// Where variance maps keep their moments: as bits, which need no format or filter that a device could lack.
#ifndef GNOMON_MAPS_MOMENTS_GLSL
#define GNOMON_MAPS_MOMENTS_GLSL

#include "maps/moment_layout.h"
#include "maps/read_depths.glsl"

struct MomentMap {
    uint first_strip;
    int strip_rows;
    int side;
    int mips;
};

MomentMap moments_of(uint set, uint cascade) {
    const int depths = views[frame.cascade_sets[set].first_view].side;
    return MomentMap(frame.cascade_sets[set].first_moment_strip + cascade * kMomentStrips,
                     textureSize(image_layers, 0).y / int(kLayerStrips), moment_side(depths), moment_mips(depths));
}

// The first of its two in the image.
ivec3 moment_texel(MomentMap map, ivec2 moment, int mip) {
    const ivec2 inside = clamp(moment, 0, (map.side >> mip) - 1);
    const int strips_down = int(inside.y >= map.strip_rows);
    const uint strip = map.first_strip + (mip == 0 ? strips_down : kMomentStrips - 1);
    const int first_column = mip == 0 ? 0 : map.side - (map.side >> (mip - 1));
    return ivec3(2 * (first_column + inside.x), inside.y + (int(strip % kLayerStrips) - strips_down) * map.strip_rows,
                 strip / kLayerStrips);
}

vec2 load_moments(MomentMap map, ivec2 moment, int mip) {
    const ivec3 texel = moment_texel(map, moment, mip);
    return uintBitsToFloat(
        uvec2(texelFetch(image_layers, texel, 0).r, texelFetchOffset(image_layers, texel, 0, ivec2(1, 0)).r));
}

// What the moments are taken of. It grows away from the light.
float warp_depth(uint set, uint cascade, float depth) {
    const float exponent = 40; // the square of its exponential is still a float
    const CascadeSlice slice = frame.cascade_sets[set].slices[cascade];
    const float distance = clamp((slice.middle_depth - depth) / slice.depth_reach, -1, 1);
    return (frame.cascade_sets[set].flags & kCascadesPlainMoments) != 0 ? distance : exp(exponent * distance);
}

#endif
