// Included first by every header that both C++ and GLSL read. Their structs are laid out as std430 does it: 4- and
// 8-byte scalars and vectors, with a scalar after each vector of three. A test compares the offsets with the SPIR-V's.
// A vector of three that every pixel or vertex reads is stored as a vec4 with w unused: NVIDIA's compiler loads a vec3
// from a storage buffer by a slower instruction.
//
// No array in a buffer may have the type and the length of one in shared memory or in a function. Older versions of
// glslang give both the buffer's stride, which is invalid SPIR-V. That is why a few are signed.
#ifndef GNOMON_BASE_PRELUDE_H
#define GNOMON_BASE_PRELUDE_H

#ifdef __cplusplus
#include "base/glm.h"

#include <bit>
#include <cstddef>
#include <cstdint>

#define GNOMON_SHARED_FUNCTION constexpr
#define GNOMON_STATIC_ASSERT(holds) static_assert(holds)

namespace gnomon {

using glm::ivec2, glm::ivec3, glm::ivec4, glm::mat4, glm::uvec2, glm::uvec3, glm::uvec4, glm::vec2, glm::vec3,
    glm::vec4;
using uint = uint32_t;

constexpr uint floatBitsToUint(float value) {
    return std::bit_cast<uint>(value);
}

} // namespace gnomon
#else
#extension GL_EXT_control_flow_attributes : require
// What hosts include does without these, since HLSL has to.
#ifndef GNOMON_GLSL
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#endif

#define GNOMON_SHARED_FUNCTION
// GLSL has no static_assert, but it refuses an array of negative size.
#define GNOMON_STATIC_ASSERT(holds) void gnomon_static_assert(int size[(holds) ? 1 : -1])
#endif

// A macro, since GLSL does not call its own functions in a constant.
#define GNOMON_IS_POWER_OF_TWO(value) ((value) != 0 && ((value) & ((value)-1)) == 0)

#endif
