// Where variance maps keep their moments: in a buffer, which needs no format or filter that a device could lack.
#ifndef GNOMON_MAPS_MOMENTS_GLSL
#define GNOMON_MAPS_MOMENTS_GLSL

#include "maps/moment_layout.h"
#include "views/frame.glsl"

layout(buffer_reference, std430, buffer_reference_align = kMomentBytes) buffer MomentsAt {
    vec2 at[];
};

struct MomentMap {
    uint64_t address;
    int side;
    int mips;
};

MomentMap moments_of(uint set, uint cascade) {
    const int depths = views[frame.cascade_sets[set].first_view].side;
    const uint64_t address = frame.cascade_sets[set].moments + cascade * moment_bytes(depths, moment_mips(depths));
    return MomentMap(address, moment_side(depths), moment_mips(depths));
}

uint moment_index(MomentMap map, ivec2 texel, int mip) {
    const int side = map.side >> mip;
    const ivec2 inside = clamp(texel, 0, side - 1);
    return first_moment(map.side, mip) + uint(inside.y * side + inside.x);
}

vec2 load_moments(MomentMap map, ivec2 texel, int mip) {
    return MomentsAt(map.address).at[moment_index(map, texel, mip)];
}

// What the moments are taken of. It grows away from the light.
float warp_depth(uint set, uint cascade, float depth) {
    const float exponent = 40; // the square of its exponential is still a float
    const CascadeSlice slice = frame.cascade_sets[set].slices[cascade];
    const float distance = clamp((slice.middle_depth - depth) / slice.depth_reach, -1, 1);
    return (frame.cascade_sets[set].flags & kCascadesPlainMoments) != 0 ? distance : exp(exponent * distance);
}

#endif
