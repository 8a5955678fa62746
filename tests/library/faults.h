// Counts what the library allocates, and makes one allocation fail.
#pragma once

#include "bare_host.h"

namespace gnomon::tests {

// An allocation is a use of operator new, of the GnomonAllocator, or of a Vulkan function that can run out of memory.
// What the driver and its layers take with operator new is not counted: they do not survive its failing.
struct Ledger {
    int64_t allocations = 0;
    int64_t failing = -1; // the one that fails, counted from 0

    // Not yet freed.
    int64_t cpu_blocks = 0;
    int64_t driver_blocks = 0; // through VkAllocationCallbacks
    int64_t gpu_blocks = 0;    // through the GnomonAllocator
};

// In place of vkCreateShaderModule. Its pipelines are made at once, and read none of the images that they are given.
VKAPI_ATTR VkResult VKAPI_CALL create_empty_shader(VkDevice device, const VkShaderModuleCreateInfo* given,
                                                   const VkAllocationCallbacks* callbacks, VkShaderModule* module);

struct Faults {
    enum class Shaders { real, empty }; // a context with empty ones is made many times as fast

    // For a context that reports to whichever Faults is watching. Every call on it must be watched.
    static GnomonContextDesc context_desc(bool own_allocator);

    GnomonResult watch(const Call& call, GnomonError* error);

    Shaders shaders;
    Ledger ledger;
};

} // namespace gnomon::tests
