#version 460
#include "renderer/records.h"

layout(push_constant) uniform Push {
    DrawParams draw;
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer InstancesAt {
    DrawnInstance at[];
};

layout(location = 0) out vec3 offset;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 color;
layout(location = 3) out vec2 uv;
layout(location = 4) out float transparency; // 1 less the alpha: a zero is interpolated exactly
layout(location = 5) flat out int hidden_side;

void main() {
    const DrawnInstance instance = InstancesAt(draw.instances).at[gl_InstanceIndex];
    const uint vertex = gl_VertexIndex;
    vec4 position = vec4(load_vec3(instance.positions, vertex), 1);
    vec3 own_normal = instance.normals != 0 ? load_vec3(instance.normals, vertex) : vec3(0);
    if (instance.joint_rows != 0) {
        const mat3x4 blend = blend_joints(instance.joint_rows, draw.joints, draw.joint_weights, vertex);
        position.xyz = position * blend;
        own_normal = vec4(own_normal, 0) * blend;
    }
    gl_Position = instance.clip_from_object * position;
    hidden_side = instance.hidden_side;
    offset = (instance.offset_from_object * position).xyz;

    // The cofactors turn a normal rightly under any scale, up to a sign, which write_surface settles.
    const mat3 m = mat3(instance.offset_from_object);
    const mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    normal = cofactors * own_normal;
    color = draw.base_color.rgb * (draw.colors != 0 ? load_vec3(draw.colors, vertex) : vec3(1));
    uv = draw.uvs != 0 ? vec2(FloatsAt(draw.uvs).at[2 * vertex], FloatsAt(draw.uvs).at[2 * vertex + 1]) : vec2(0);
    transparency = draw.alphas != 0 ? 1 - FloatsAt(draw.alphas).at[vertex] : 0;
}
