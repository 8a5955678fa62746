// The library's plain names, and those that SPIRV-Cross gives out, are the host's to use: even for macros.
#define low high +
#define visible 1 +
#define spvTextureSize 2 +
#define GNOMON_SET 2
#include "gnomon/gnomon.hlsli"

struct View {
    float3 eye;
};
struct Surface {
    float3 offset;
    float3 normal;
};
static const int kPageTexels = 3;

[[vk::binding(0, 0)]] Texture2D<uint4> pool;
[[vk::binding(1, 0)]] cbuffer Frame {
    View views[kPageTexels];
    Surface surface;
    uint camera;
};

float largest(float2 v) {
    return max(v.x, v.y);
}

float brightness() {
#if STAGE == 0
    return gnomon_visibility(camera, 0, views[0].eye + surface.offset, surface.normal);
#elif STAGE == 1
    GnomonLocalLights lights = gnomon_local_lights(camera, 0, pool.Load(0), surface.offset, surface.normal);
    float brightest = 0;
    while (gnomon_next_light(lights)) brightest = largest(float2(brightest, lights.visibility));
    return brightest;
#else
    return gnomon_visibility_from_eye(camera, 0, surface.offset, 0);
#endif
}

#if STAGE == 0
float4 main() : SV_Position {
    return brightness();
}
#elif STAGE == 1
float4 main() : SV_Target {
    return brightness();
}
#else
[[vk::binding(2, 0)]] RWStructuredBuffer<float> lights;

[numthreads(1, 1, 1)]
void main() {
    lights[0] = brightness();
}
#endif
