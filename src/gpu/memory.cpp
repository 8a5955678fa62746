#include "gpu/memory.h"

#include <algorithm>
#include <tuple>

namespace gnomon::gpu {
namespace {

// Types with any other flag are for special uses, and some need a feature.
constexpr VkMemoryPropertyFlags kOrdinaryFlags =
    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

double mebibytes(VkDeviceSize bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

} // namespace

void check_piece(VkDeviceSize size, const char* purpose, VkDeviceSize limit, const char* limit_name) {
    if (size <= limit) return;
    fail(GNOMON_OUT_OF_MEMORY, "%s would take %.5g MiB, but the device's %s is %.5g MiB", purpose, mebibytes(size),
         limit_name, mebibytes(limit));
}

VkDeviceSize largest_piece(const Device& device) {
    const MemoryState& memory = device.memory();
    VkDeviceSize largest_heap = 0;
    for (uint32_t heap = 0; heap < memory.properties.memoryHeapCount; ++heap)
        largest_heap = std::max(largest_heap, memory.properties.memoryHeaps[heap].size);
    return std::min(largest_heap, memory.largest_allocation);
}

Memory::Memory(Device& device, const VkMemoryRequirements& requirements, Place place, const char* purpose)
    : device_(device), size_(requirements.size) {
    check_piece(size_, purpose, device.memory().largest_allocation, "maxMemoryAllocationSize");
    const VkMemoryPropertyFlags wanted =
        place == Place::gpu ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                            : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    if (const std::optional<GnomonAllocator>& allocator = device.memory().allocator) {
        check(allocator->allocate(allocator->user, &requirements, wanted, &allocation_), "allocator.allocate");
        if (place == Place::cpu && !allocation_.mapped) {
            free();
            fail(GNOMON_BAD_ARGUMENT, "allocator.allocate left `mapped` NULL for host-visible memory");
        }
    } else {
        allocate_directly(requirements, wanted, purpose);
    }
    device.memory().bytes_held[heap_] += size_;
}

Memory::~Memory() {
    free();
    device_.memory().bytes_held[heap_] -= size_;
}

void Memory::free() noexcept {
    if (const std::optional<GnomonAllocator>& allocator = device_.memory().allocator) {
        allocator->free(allocator->user, &allocation_);
    } else {
        device_.vkFreeMemory(device_.handle(), allocation_.memory, device_.callbacks());
    }
}

// Vulkan lists the better of two types first. Once the GPU's own memory is full the CPU's will do: an integrated GPU
// calls only a little of it its own, and on any other slow shadows are better than none.
void Memory::allocate_directly(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags wanted,
                               const char* purpose) {
    const MemoryState& memory = device_.memory();
    uint32_t untried = requirements.memoryTypeBits;
    uint32_t largest_heap = 0;
    VkDeviceSize largest_size = 0;
    for (const VkMemoryPropertyFlags needed : {wanted, wanted & ~VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}) {
        for (uint32_t type = 0; type < memory.properties.memoryTypeCount; ++type) {
            const auto [flags, heap] = memory.properties.memoryTypes[type];
            if (!(untried & (1U << type)) || (needed & ~flags) || (flags & ~kOrdinaryFlags)) continue;
            untried &= ~(1U << type);
            const VkDeviceSize heap_size = memory.properties.memoryHeaps[heap].size;
            if (heap_size > largest_size) std::tie(largest_heap, largest_size) = std::pair(heap, heap_size);
            heap_ = heap;
            const bool maps = (wanted & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
            if (memory.bytes_held[heap] + size_ <= heap_size && try_type(type, maps)) return;
        }
    }
    if (largest_size == 0) fail(GNOMON_VULKAN_FAILED, "no memory type can hold %s", purpose);
    fail(GNOMON_OUT_OF_MEMORY,
         "%s would take %.5g MiB, and no memory heap has room: the largest is %.5g MiB, of which Gnomon holds %.0f",
         purpose, mebibytes(size_), mebibytes(largest_size), mebibytes(memory.bytes_held[largest_heap]));
}

// False if its heap is full.
bool Memory::try_type(uint32_t type, bool maps) {
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, size_, type};
    const VkResult allocated =
        device_.vkAllocateMemory(device_.handle(), &info, device_.callbacks(), &allocation_.memory);
    if (allocated == VK_ERROR_OUT_OF_DEVICE_MEMORY) return false;
    check(allocated, "vkAllocateMemory");
    if (!maps) return true;
    const VkResult mapped =
        device_.vkMapMemory(device_.handle(), allocation_.memory, 0, VK_WHOLE_SIZE, 0, &allocation_.mapped);
    if (mapped != VK_SUCCESS) free();
    check(mapped, "vkMapMemory");
    return true;
}

} // namespace gnomon::gpu
