// What the passes over moments share: a thread for each, and a layer of workgroups for each cascade.
#ifndef GNOMON_CASCADES_MOMENT_PASS_GLSL
#define GNOMON_CASCADES_MOMENT_PASS_GLSL

#include "cascades/records.h"
#include "maps/moments.glsl"

layout(set = kWorkSet, binding = kLayersStoreBinding, r32ui) uniform writeonly uimage2DArray layers_store;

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
    const ivec3 first = moment_texel(map, texel, params.mip);
    imageStore(layers_store, first, uvec4(floatBitsToUint(moments.x)));
    imageStore(layers_store, first + ivec3(1, 0, 0), uvec4(floatBitsToUint(moments.y)));
}

#endif
