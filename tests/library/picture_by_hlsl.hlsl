// As picture_by_glsl.comp, for a host whose matrices are packed the other way.
#pragma pack_matrix(row_major)
#define GNOMON_SET 1
#include "gnomon/gnomon.hlsli"

struct Push {
    uint4 local_mask;
    float3 eye;
    float metres;
    uint pixels;
};

[[vk::binding(0, 0)]] RWTexture2D<float4> picture;
[[vk::push_constant]] ConstantBuffer<Push> push;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    const float2 place = ((float2(id.xy) + 0.5) / push.pixels - 0.5) * push.metres;
    const bool is_in_air = id.y % 8 == 0;
    const float3 position = float3(place.x, is_in_air ? 1 : 0, place.y);
    const float3 normal = float3(0, is_in_air ? 0 : 2, 0);

    float2 walked = -1;
    [loop] for (int i = 0; i < 2; ++i) {
        const uint4 mask = i == 0 ? gnomon_no_local_mask : push.local_mask;
        GnomonLocalLights lights = gnomon_local_lights(0, int2(id.xy), mask, position - push.eye, normal);
        float found = -1;
        while (gnomon_next_light(lights)) found = lights.index == id.z ? lights.visibility : found;
        walked = float2(walked.y, found);
    }
    picture[uint2(id.x, id.z * push.pixels + id.y)] = float4(gnomon_visibility(0, id.z, position, normal), walked, 0);
}
