// Gnomon's shadows for any point, in any stage of an HLSL shader for Vulkan. Say which descriptor set you bind
// gnomon_get_set() to:
//
//     #define GNOMON_SET 1
//     #include "gnomon/gnomon.hlsli"
//
// It declares only names that start with gnomon_, Gnomon or GNOMON_, and no option for packing matrices affects it.
// `camera` and `light` are what gnomon_camera_index() and gnomon_light_index() return.
//
// Every argument is safe, as helper lanes need. There is no light for a camera that this frame has not marked, a light
// that does not exist, a pixel outside the viewport or a position that is not finite. A normal that is not finite
// counts as zero.
#ifndef GNOMON_HLSLI
#define GNOMON_HLSLI

#ifndef GNOMON_SET
#error Define GNOMON_SET as the number of the descriptor set that you bind gnomon_get_set() to.
#endif

// The build puts the look-up of gnomon.glsl here, as SPIRV-Cross translates it. The API follows it.
#include "lookup/anywhere.glsl"

// How much of the light reaches a point, from 0 to 1; 0 out of its cone or range, or if the surface faces away.
// `offset` is the world position less the camera's eye, which keeps its precision far from the world's origin.
// `normal` is that of the triangle, in world axes, on the side that is seen, of any length; or zero for a point in the
// air. The shadow is as sharp as the pages that were requested there: see gnomon_cmd_mark_points.
float gnomon_visibility_from_eye(uint camera, uint light, float3 offset, float3 normal) {
    return gnomon_internal_visibility_at(camera, light, offset, normal, 0.0f);
}

// The same for a position in the world.
float gnomon_visibility(uint camera, uint light, float3 position, float3 normal) {
    return gnomon_internal_visibility_in_world(camera, light, position, normal);
}

// Walks the local lights that may reach a pixel of the marked depth buffer, in the order of their indices:
//
//     GnomonLocalLights lights = gnomon_local_lights(camera, pixel, local_mask.Load(int3(pixel, 0)), offset, normal);
//     while (gnomon_next_light(lights)) color += lights.visibility * shade(my_lights[lights.index]);
//
// The mask holds 32 lights a pixel. Any more are looked up at `offset` and `normal`, so none is lost.
struct GnomonLocalLights {
    uint index;
    float visibility;
    gnomon_internal_LightWalk walk; // not yours
};

GnomonLocalLights gnomon_local_lights(uint camera, int2 pixel, uint4 local_mask, float3 offset, float3 normal) {
    GnomonLocalLights lights;
    lights.index = 0u;
    lights.visibility = 0.0f;
    lights.walk = gnomon_internal_start_walk(camera, pixel, local_mask, offset, normal);
    return lights;
}

bool gnomon_next_light(inout GnomonLocalLights lights) {
    return gnomon_internal_walk_on(lights.walk, lights.index, lights.visibility);
}

// In place of `local_mask`, for a host that has none: every light is then looked up at `offset` and `normal`.
static const uint4 gnomon_no_local_mask = gnomon_internal_kUnresolvedMask;

#endif
