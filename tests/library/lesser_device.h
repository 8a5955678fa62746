// Shows the library a device with lower limits and less memory than the real one, and holds it to them.
#pragma once

#include "bare_host.h"

namespace gnomon::tests {

constexpr VkDeviceSize kMebibyte = 1 << 20;

// The limits are MoltenVK's, on the least of the GPUs that it supports. Going past any fails the test that is running.
// There is one at a time.
class LesserDevice {
public:
    struct Heap {
        VkDeviceSize size = 0;
        VkDeviceSize taken_by_others = 0; // only a failed allocation reveals it
        VkDeviceSize used = 0;
    };

    LesserDevice();
    LesserDevice(const LesserDevice&) = delete;
    LesserDevice& operator=(const LesserDevice&) = delete;
    ~LesserDevice();

    // With the library's defaults.
    static GnomonContextDesc context_desc();

    uint32_t storage_buffers = 31;
    uint32_t shared_bytes = 16384;
    VkDeviceSize largest_allocation = 2048 * kMebibyte;
    VkDeviceSize largest_buffer = 2048 * kMebibyte;
    Heap gpu{256 * kMebibyte};
    Heap cpu;                     // of no size: the CPU shares the GPU's
    bool empties_shaders = false; // once it has measured them, which saves compiling

    uint32_t most_shared_bytes = 0; // of any shader so far
};

} // namespace gnomon::tests
