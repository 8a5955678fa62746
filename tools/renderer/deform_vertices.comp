#version 460
// Morphs and then skins one instance.
#include "renderer/records.h"

layout(local_size_x = kDeformThreads) in;
layout(push_constant) uniform Push {
    DeformParams params;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer JointsAt {
    uvec2 at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer VectorsAt {
    vec4 at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer MatricesAt {
    mat4 at[];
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
        if (params.joint_matrices != 0) {
            const uvec4 joints = JointsAt(params.joints).at[vertex].xxyy >> uvec4(0, 16, 0, 16) & 0xffff;
            const vec4 weights = VectorsAt(params.joint_weights).at[vertex];
            mat4 blend = mat4(0);
            for (int i = 0; i < 4; ++i) blend += weights[i] * MatricesAt(params.joint_matrices).at[joints[i]];
            position = (blend * vec4(position, 1)).xyz;
            normal = mat3(blend) * normal;
        }
        for (uint axis = 0; axis < 3; ++axis) {
            ResultsAt(params.deformed).at[3 * vertex + axis] = position[axis];
            ResultsAt(params.deformed).at[3 * (count + vertex) + axis] = normal[axis];
        }
    }
}
