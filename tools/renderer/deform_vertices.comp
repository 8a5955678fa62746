#version 460
// Morphs and then skins one instance.
#include "renderer/records.h"

layout(local_size_x = kDeformThreads) in;
layout(push_constant) uniform Push {
    DeformParams params;
};

void main() {
    const uint count = params.vertex_count;
    for (uint vertex = gl_GlobalInvocationID.x; vertex < count; vertex += gl_NumWorkGroups.x * kDeformThreads) {
        vec3 position = load_vec3(params.positions, vertex);
        vec3 normal = params.normals != 0 ? load_vec3(params.normals, vertex) : vec3(0);
        for (uint target = 0; target < params.target_count; ++target) {
            const float weight = FloatsAt(params.morph_weights).at[target];
            position += weight * load_vec3(params.morph_offsets, 2 * target * count + vertex);
            normal += weight * load_vec3(params.morph_offsets, (2 * target + 1) * count + vertex);
        }
        if (params.joint_rows != 0) {
            const mat3x4 blend = blend_joints(params.joint_rows, params.joints, params.joint_weights, vertex);
            position = vec4(position, 1) * blend;
            normal = vec4(normal, 0) * blend;
        }
        for (uint axis = 0; axis < 3; ++axis) {
            ResultsAt(params.deformed).at[3 * vertex + axis] = position[axis];
            ResultsAt(params.deformed).at[3 * (count + vertex) + axis] = normal[axis];
        }
    }
}
