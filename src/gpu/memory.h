// Device memory: from the host's allocator, or else from the best heap that has room.
#pragma once

#include "gpu/device.h"

namespace gnomon::gpu {

enum class Place { gpu, cpu };

// One allocation. Errors name its `purpose`.
class Memory {
public:
    Memory(Device& device, const VkMemoryRequirements& requirements, Place place, const char* purpose);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    const GnomonAllocation& allocation() const { return allocation_; }

private:
    void allocate_directly(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags wanted, const char* purpose);
    bool try_type(uint32_t type, bool maps);
    void free() noexcept;

    Device& device_;
    VkDeviceSize size_;
    uint32_t heap_ = 0; // the first stands for all of the host's allocator
    GnomonAllocation allocation_{};
};

// Fails, naming the limit, if the size is over it.
void check_piece(VkDeviceSize size, const char* purpose, VkDeviceSize limit, const char* limit_name);

// That the device could allocate, if nothing else took any memory.
VkDeviceSize largest_piece(const Device& device);

} // namespace gnomon::gpu
