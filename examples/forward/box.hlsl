#define GNOMON_SET 0
#include "gnomon/gnomon.hlsli"

// As in forward.c.
struct Draw {
    float4x4 clip_from_world;
    float3 centre;
    uint camera_index;
    float3 half_size;
    uint sun_index;
    float3 toward_sun;
    float lean;
};
[[vk::push_constant]] ConstantBuffer<Draw> draw;

struct Corner {
    float4 clip : SV_Position;
    // At an edge a pixel's centre may be off the triangle, and inside something else. The centroid never is.
    centroid float3 position : POSITION0;
    float3 at_centre : POSITION1;
};

Corner vert(float3 rest : POSITION) {
    const float3 skinned = rest + float3(rest.y > 0 ? draw.lean : 0, 0, 0);
    Corner corner;
    corner.position = corner.at_centre = draw.centre + draw.half_size * skinned;
    corner.clip = mul(draw.clip_from_world, float4(corner.position, 1));
    return corner;
}

float4 frag(Corner corner) : SV_Target {
    const float3 normal = normalize(cross(ddy(corner.at_centre), ddx(corner.at_centre)));
    const float visibility = gnomon_visibility(draw.camera_index, draw.sun_index, corner.position, normal);
    const float3 albedo = draw.centre.y < 0 ? float3(1, 1, 1) : float3(0.5, 0.7, 0.9);
    return float4(albedo * (0.15 + 0.6 * visibility * saturate(dot(normal, normalize(draw.toward_sun)))), 1);
}
