// Included first by every header that both C++ and GLSL read. Their structs are laid out as std430 does it, using only
// 4- and 8-byte scalars and vectors of two or four.
#ifndef GNOMON_GPU_SHARED_H
#define GNOMON_GPU_SHARED_H

#ifdef __cplusplus
#include <glm/glm.hpp>

#include <cstdint>

namespace gnomon {
using glm::ivec2, glm::ivec4, glm::mat4, glm::uvec2, glm::uvec4, glm::vec2, glm::vec4;
using uint = uint32_t;
#else
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

// Set 0 is the same for every pass. It holds the pool, and storage buffers at all later bindings.
const uint kPoolBinding = 0;
const uint kInstancesBinding = 1;
const uint kQueuesBinding = 2;
const uint kViewsBinding = 3;
const uint kViewSummariesBinding = 4;
const uint kPageTableBinding = 5;
const uint kReceiversBinding = 6;
const uint kDirtyPagesBinding = 7;
const uint kBusyViewsBinding = 8;
const uint kBatchesBinding = 9;
const uint kClusterDrawsBinding = 10;
const uint kPatchesBinding = 11;
const uint kWishesBinding = 12;
const uint kRequestsBinding = 13;
const uint kStampsBinding = 14;
const uint kCacheBinding = 15;
const uint kAvailableBinding = 16;
const uint kTallyBinding = 17;
const uint kBindingCount = 18;

// Set 1 holds the host's images.
const uint kDepthBinding = 0;
const uint kNormalsBinding = 1;
const uint kMaskBinding = 2;

// A long list of workgroups is dispatched in rows, since one dimension may hold only 65,535.
const uint kGroupsPerRow = 64;

#ifdef __cplusplus
} // namespace gnomon
#else
uint group_index() {
    return gl_WorkGroupID.y * kGroupsPerRow + gl_WorkGroupID.x;
}

// Maps floats to unsigned integers in the same order, for atomics. 0 is below every float.
uint to_ordered(float value) {
    const uint bits = floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float from_ordered(uint ordered) {
    return uintBitsToFloat(ordered ^ (uint(int(~ordered) >> 31) | 0x80000000u));
}

vec3 from_ordered(uvec3 ordered) {
    return vec3(from_ordered(ordered.x), from_ordered(ordered.y), from_ordered(ordered.z));
}

float largest(vec2 v) {
    return max(v.x, v.y);
}

float largest(vec3 v) {
    return max(max(v.x, v.y), v.z);
}
#endif

#endif
