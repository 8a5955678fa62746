// What the renderer hands to its shaders. Read by both C++ and GLSL. An address of 0 means that the mesh lacks it.
#ifndef GNOMON_RENDERER_RECORDS_H
#define GNOMON_RENDERER_RECORDS_H

#ifdef __cplusplus
#include <glm/glm.hpp>

#include <cstdint>

namespace gnomon::tools {
using glm::mat4, glm::vec4;
using uint = uint32_t;
#else
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

// "Offset" is world space with the eye at its origin.
struct DrawnInstance {
    mat4 clip_from_object;
    mat4 offset_from_object;
    uint64_t positions;
    uint64_t normals;
    uint64_t joint_rows; // 0 unless it is to be skinned
    int hidden_side;     // 1: that which Vulkan takes for the front. -1: the other. 0: neither
    uint unused;
};

// The variants of write_surface.
const uint kPlainSurface = 0;
const uint kTestedSurface = 1; // for its alpha and its side

struct DrawParams {
    vec4 base_color;
    vec4 eye; // homogeneous offset: a direction for an orthographic camera
    uint64_t instances;
    uint64_t uvs;
    uint64_t colors;
    uint64_t alphas;
    uint64_t joints;
    uint64_t joint_weights;
    uint64_t lighting; // only for glass
    float alpha_cutoff;
};

struct DeformParams {
    uint64_t positions;
    uint64_t normals;
    uint64_t joints;
    uint64_t joint_weights;
    uint64_t morph_offsets; // for each target, the positions' and then the normals'
    uint64_t morph_weights;
    uint64_t joint_rows;
    uint64_t deformed; // positions, then normals
    uint vertex_count;
    uint target_count;
};

struct ShadedLight {
    vec4 place;  // offset, and range or 0
    vec4 toward; // w: the cosine of the cone's half angle
    vec4 color;  // times the intensity; w: the cosine of the angle at which it starts to fade
    // Half of each edge of a rectangle, or of a tube's length; w: 1 over its square. All zero where there is none.
    vec4 half_u;
    vec4 half_v;
    float radius;
    uint is_local;
    uint index; // Gnomon's
    uint layer; // of the masks, or kNoLayer
};

// One shot's light and air. It is too large for push constants, so they hold its address.
struct Lighting {
    mat4 offset_from_pixel; // from (x, y, depth, 1)
    vec4 eye;
    vec4 from_shadow_eye; // add it to an offset before asking Gnomon: only an observer's is not zero
    uint64_t lights;      // first those that are shaded from their masks
    uint64_t light_of_index;
    uint64_t local_gain; // one float, which multiplies the local lights
    uint light_count;
    uint masked_count;
    uint camera;
    float far_depth;
    float haze_density;
    float sky_brightness;
    float fog_distance;
    uint has_local_mask;
};

struct ProbeParams {
    uint64_t offsets;
    uint64_t normals;
    uint64_t visibilities;
    uint count;
    uint camera;
    uint light;
};

const uint kNoLayer = 0xffffffffu;
const uint kDeformThreads = 128;
const uint kProbeThreads = 128;
const uint kShadeSide = 16;

#ifdef __cplusplus
} // namespace gnomon::tools
#else
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer FloatsAt {
    float at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer ResultsAt {
    float at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer UintsAt {
    uint at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer LightsAt {
    ShadedLight at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer LightingAt {
    Lighting value;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer JointsAt {
    uvec2 at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer VectorsAt {
    vec4 at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer RowsAt {
    mat3x4 at[];
};

// The rows of the matrix that skins a vertex.
mat3x4 blend_joints(uint64_t rows, uint64_t joints, uint64_t weights, uint vertex) {
    const uvec4 numbers = JointsAt(joints).at[vertex].xxyy >> uvec4(0, 16, 0, 16) & 0xffff;
    const vec4 shares = VectorsAt(weights).at[vertex];
    mat3x4 blend = mat3x4(0);
    for (int i = 0; i < 4; ++i) {
        if (shares[i] != 0) blend += shares[i] * RowsAt(rows).at[numbers[i]];
    }
    return blend;
}

vec3 load_vec3(uint64_t address, uint index) {
    FloatsAt floats = FloatsAt(address);
    return vec3(floats.at[3 * index], floats.at[3 * index + 1], floats.at[3 * index + 2]);
}
#endif

#endif
