// Where variance maps keep their moments: in a buffer, which needs no format or filter that a device could lack. A
// moment covers 2 x 2 depths. Each cascade has its mips one after another.
#ifndef GNOMON_CASCADES_MOMENTS_GLSL
#define GNOMON_CASCADES_MOMENTS_GLSL

#include "cascades/layout.h"
#include "raster/tables.glsl"

layout(buffer_reference, std430, buffer_reference_align = 8) buffer MomentsAt {
    vec2 at[];
};

struct CascadeMoments {
    uint64_t address;
    int side;
    int mips;
};

CascadeMoments moments_of(uint set, uint cascade) {
    const int depths = views[kFirstCascadeView + frame.cascade_sets[set].first_layer].side;
    const uint64_t each = uint64_t(first_moment(moment_side(depths), moment_mips(depths))) * 8;
    return CascadeMoments(frame.cascade_sets[set].moments + cascade * each, moment_side(depths), moment_mips(depths));
}

uint moment_index(CascadeMoments map, ivec2 texel, int mip) {
    const int side = map.side >> mip;
    const ivec2 inside = clamp(texel, 0, side - 1);
    return first_moment(map.side, mip) + uint(inside.y * side + inside.x);
}

vec2 load_moments(CascadeMoments map, ivec2 texel, int mip) {
    return MomentsAt(map.address).at[moment_index(map, texel, mip)];
}

// What the moments are taken of. It grows away from the light.
float warp_depth(uint set, uint cascade, float depth) {
    const float exponent = 40; // the square of its exponential is still a float
    const Slice slice = frame.cascade_sets[set].slices[cascade];
    const float distance = clamp((slice.middle - depth) / slice.reach, -1, 1);
    return (frame.cascade_sets[set].flags & kCascadesPlainMoments) != 0 ? distance : exp(exponent * distance);
}

#endif
