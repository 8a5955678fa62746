#version 460
// A plan of each light's shadows, one under another: see hlsl_test.cpp. picture_by_hlsl.hlsl does the same.
#extension GL_GOOGLE_include_directive : require
const uint gnomon_set = 1;
#include "gnomon/gnomon.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba32f) uniform writeonly image2D picture;
layout(push_constant) uniform Push {
    uvec4 local_mask;
    vec3 eye;
    float metres;
    uint pixels;
};

void main() {
    const uvec3 id = gl_GlobalInvocationID;
    const vec2 place = ((vec2(id.xy) + 0.5) / pixels - 0.5) * metres;
    const bool is_in_air = id.y % 8 == 0;
    const vec3 position = vec3(place.x, is_in_air ? 1 : 0, place.y);
    const vec3 normal = vec3(0, is_in_air ? 0 : 2, 0);

    vec2 walked = vec2(-1);
    [[dont_unroll]] for (int i = 0; i < 2; ++i) {
        const uvec4 mask = i == 0 ? gnomon_no_local_mask : local_mask;
        GnomonLocalLights lights = gnomon_local_lights(0, ivec2(id.xy), mask, position - eye, normal);
        float found = -1;
        while (gnomon_next_light(lights)) found = lights.index == id.z ? lights.visibility : found;
        walked = vec2(walked.y, found);
    }
    imageStore(picture, ivec2(id.x, id.z * pixels + id.y),
               vec4(gnomon_visibility(0, id.z, position, normal), walked, 0));
}
