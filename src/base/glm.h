// GLM, as the library needs it whatever a parent project has defined for itself. No other file includes it.
#pragma once

#undef GLM_FORCE_ALIGNED_GENTYPES
#undef GLM_FORCE_CTOR_INIT
#undef GLM_FORCE_CXX03
#undef GLM_FORCE_CXX11
#undef GLM_FORCE_CXX14
#undef GLM_FORCE_CXX98
#undef GLM_FORCE_CXX_UNKNOWN
#undef GLM_FORCE_DEFAULT_ALIGNED_GENTYPES
#undef GLM_FORCE_EXPLICIT_CTOR
#undef GLM_FORCE_SINGLE_ONLY
#undef GLM_FORCE_SIZE_T_LENGTH
#undef GLM_FORCE_SWIZZLE
#undef GLM_FORCE_XYZW_ONLY
// With SIMD its vectors are not constexpr.
#ifndef GLM_FORCE_ARCH_UNKNOWN
#define GLM_FORCE_ARCH_UNKNOWN
#endif

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

static_assert(sizeof(glm::vec3) == 12 && alignof(glm::vec4) == 4, "the records that shaders read are packed");
