#include "gpu/packed_buffers.h"

namespace gnomon::gpu {
namespace {

constexpr VkDeviceSize kPartAlignment = 256; // the most that Vulkan lets a device ask for

VkDeviceSize packed_size(std::initializer_list<PackedBuffers::Part> parts) {
    VkDeviceSize total = 0;
    for (const PackedBuffers::Part& part : parts) total += round_up(part.size, kPartAlignment);
    return total;
}

} // namespace

PackedBuffers::PackedBuffers(Device& device, std::initializer_list<Part> cleared, std::initializer_list<Part> others)
    : buffer_(device, packed_size(cleared) + packed_size(others)),
      cleared_(buffer_.range().part(0, packed_size(cleared))) {
    VkDeviceSize start = 0;
    for (const std::initializer_list<Part>& parts : {cleared, others}) {
        for (const Part& part : parts) {
            parts_[part.binding] = buffer_.range().part(start, part.size);
            start += round_up(part.size, kPartAlignment);
        }
    }
}

void PackedBuffers::bind(Tables& tables) const {
    for (uint32_t binding = 0; binding < kBindingCount; ++binding) {
        if (parts_[binding].size != 0) tables.buffers[binding] = parts_[binding];
    }
}

} // namespace gnomon::gpu
