// Buffers and images with their memory.
#pragma once

#include "gpu/device.h"

#include <cstddef>

namespace gnomon::gpu {

enum class Place { gpu, cpu };

template <typename Number>
constexpr Number divide_up(Number value, Number divisor) {
    return (value + divisor - 1) / divisor;
}

template <typename Number>
constexpr Number round_up(Number value, Number multiple) {
    return divide_up(value, multiple) * multiple;
}

// Part of a buffer, which it does not own.
struct Range {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
    VkDeviceAddress address = 0;
    std::byte* mapped = nullptr; // null in Place::gpu

    Range part(VkDeviceSize start, VkDeviceSize length) const {
        return {buffer, offset + start, length, address + start, mapped ? mapped + start : nullptr};
    }
};

class Memory {
public:
    Memory(Device& device, const VkMemoryRequirements& requirements, Place place);
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory() { device_.free(allocation_, size_); }

    const GnomonAllocation& allocation() const { return allocation_; }

private:
    Device& device_;
    VkDeviceSize size_;
    GnomonAllocation allocation_;
};

// Usable for storage, copies and indirect arguments, and through its address.
class Buffer {
public:
    Buffer(Device& device, VkDeviceSize size, Place place = Place::gpu);

    const Range& range() const { return range_; }

private:
    std::optional<Memory> memory_;
    Owned<VkBuffer, &Device::vkDestroyBuffer> buffer_;
    Range range_;
};

// A storage image of 32-bit unsigned texels.
class Image {
public:
    Image(Device& device, VkExtent2D extent);

    VkImage handle() const { return image_.get(); }
    VkImageView view() const { return view_.get(); }

private:
    std::optional<Memory> memory_;
    Owned<VkImage, &Device::vkDestroyImage> image_;
    Owned<VkImageView, &Device::vkDestroyImageView> view_;
};

} // namespace gnomon::gpu
