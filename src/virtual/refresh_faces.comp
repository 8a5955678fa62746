#version 460
// Hands the base maps that are out of date to the rasteriser: a thread for each face. They have one layer, so a face
// with dynamic casters is drawn in this frame and again in the next.
#include "virtual/cache.glsl"

#include "raster/dirty.glsl"

layout(local_size_x = kPageThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};
layout(set = kWorkSet, binding = kBaseEpochsBinding, std430) buffer BaseEpochs {
    uint base_epochs[];
};

void main() {
    const uint face = gl_GlobalInvocationID.x;
    if (face >= params.face_count || lights[face / kLightFaces].kind != kLocalLight) return;
    const uint view = face * kFaceViews + kBaseMip;
    const uint epoch = local_view(view).epoch;
    const bool dynamic = has_stamp(kDynamicStamp, kLocalKind, view, ivec2(0));
    const bool stale =
        params.forget_all != 0 || base_epochs[face] != epoch || has_stamp(kStaleStamp, kLocalKind, view, ivec2(0));
    if (epoch != 0 && (stale || dynamic)) mark_dirty(kLocalKind, address_of(view, ivec2(0)), 0);
    base_epochs[face] = dynamic || (lights[face / kLightFaces].flags & kViewUncached) != 0 ? 0 : epoch;
}
