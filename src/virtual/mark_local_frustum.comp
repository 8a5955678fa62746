#version 460
// Requests the local lights' pages for every point that a camera with no depth buffer may see.
#include "virtual/mark_spheres.glsl"

#include "views/frustum.glsl"

layout(push_constant) uniform Push {
    FrustumParams params;
};

GNOMON_STATIC_ASSERT(kMergeThreads == kFrustumThreads.x * kFrustumThreads.y);

void main() {
    start_merging();
    if (gl_GlobalInvocationID == uvec3(0)) atomicMax(counters.light_load_bias, light_load_bias(params.camera));
    const PointBounds cell = own_cell(params.frustum);
    const uint count = is_empty(cell) ? 0 : frame.light_count + cameras[params.camera].zoom_count;
    for (uint i = 0; i < count; ++i) {
        const uint light = i < frame.light_count ? i : cameras[params.camera].first_zoom + i - frame.light_count;
        const ReceiverSphere sphere = sphere_round(params.camera, light, cell);
        if (lights[light].kind == kLocalLight && may_reach(light, sphere)) mark_sphere(params.camera, light, sphere);
    }
    finish_merging(kFaceView);
}
