// What the passes over moments share: a thread for each, and a layer of workgroups for each cascade.
#ifndef GNOMON_CASCADES_MOMENT_PASS_GLSL
#define GNOMON_CASCADES_MOMENT_PASS_GLSL

#include "cascades/records.h"
#include "maps/moments.glsl"

layout(local_size_x = kMomentThreads.x, local_size_y = kMomentThreads.y) in;
layout(push_constant) uniform Push {
    MomentParams params;
};

struct MomentTexel {
    uint cascade;
    uint view;
    MomentMap map;
    ivec2 texel;
};

bool take_texel(out MomentTexel own) {
    own.cascade = gl_WorkGroupID.z;
    own.view = frame.cascade_sets[params.set].first_view + own.cascade;
    own.map = moments_of(params.set, own.cascade);
    own.texel = ivec2(gl_GlobalInvocationID.xy);
    return max(own.texel.x, own.texel.y) < (own.map.side >> params.mip);
}

void store_moments(MomentMap map, ivec2 texel, vec2 moments) {
    MomentsAt(map.address).at[moment_index(map, texel, params.mip)] = moments;
}

#endif
