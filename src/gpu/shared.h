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

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

// What looking a shadow up needs. Hosts bind it too, at a number of their choice.
#ifdef GNOMON_GLSL
const uint kLookUpSet = gnomon_set;
#else
const uint kLookUpSet = 0;
#endif
const uint kPoolBinding = 0;
const uint kBaseMapsBinding = 1;
const uint kCascadesBinding = 2;
const uint kAttachmentsBinding = 3; // cascades that the hardware drew
const uint kFrameBinding = 4;       // storage buffers from here on
const uint kViewsBinding = 5;
const uint kPageTableBinding = 6;
const uint kPageKeysBinding = 7;
const uint kReceiversBinding = 8;
const uint kDepthRangesBinding = 9;

// What only the library's passes use. Its bindings go on counting, so that one array describes both sets.
const uint kWorkSet = 1;
const uint kPoolStoreBinding = 10; // the first three images again, to write to
const uint kBaseMapsStoreBinding = 11;
const uint kCascadesStoreBinding = 12;
const uint kInstancesBinding = 13; // storage buffers from here on
const uint kQueuesBinding = 14;
const uint kViewSummariesBinding = 15;
const uint kFacesBinding = 16;
const uint kDirtyPagesBinding = 17;
const uint kBusyFacesBinding = 18;
const uint kNodesBinding = 19;
const uint kClusterDrawsBinding = 20;
const uint kPatchesBinding = 21;
const uint kHistoryBinding = 22;
const uint kWishesBinding = 23;
const uint kRequestsBinding = 24;
const uint kStampsBinding = 25;
const uint kCacheBinding = 26;
const uint kAvailableBinding = 27;
const uint kTallyBinding = 28;
const uint kBaseEpochsBinding = 29;
const uint kOverdrawBinding = 30;
const uint kBinsBinding = 31;
const uint kBindingCount = 32;

// The host's images.
const uint kHostSet = 2;
const uint kDepthBinding = 0;
const uint kNormalsBinding = 1;
const uint kMaskBinding = 2;

// A long list of workgroups is dispatched in rows, since one dimension may hold only 65,535.
const uint kGroupsPerRow = 64;

#ifdef __cplusplus
} // namespace gnomon
#else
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
