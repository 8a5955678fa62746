// Measures a shader.
#pragma once

#include <cstdint>
#include <span>

namespace gnomon::tests {

// As std430 would lay it out, which is the most that Vulkan lets it take, with the worst specialisation constants.
uint32_t shared_memory_bytes(std::span<const uint32_t> spirv);

} // namespace gnomon::tests
