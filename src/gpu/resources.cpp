#include "gpu/resources.h"

namespace gnomon::gpu {

Memory::Memory(Device& device, const VkMemoryRequirements& requirements, Place place)
    : device_(device),
      size_(requirements.size),
      allocation_(device.allocate(requirements, place == Place::gpu ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                                                    : VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {}

Buffer::Buffer(Device& device, VkDeviceSize size, Place place) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    buffer_ = {device, device.vkCreateBuffer, info, "vkCreateBuffer"};
    VkMemoryRequirements requirements{};
    device.vkGetBufferMemoryRequirements(device.handle(), buffer_.get(), &requirements);
    const GnomonAllocation& allocation = memory_.emplace(device, requirements, place).allocation();
    check(device.vkBindBufferMemory(device.handle(), buffer_.get(), allocation.memory, allocation.offset),
          "vkBindBufferMemory");
    const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer_.get()};
    range_ = {.buffer = buffer_.get(),
              .size = size,
              .address = device.vkGetBufferDeviceAddress(device.handle(), &address),
              .mapped = place == Place::cpu ? static_cast<std::byte*>(allocation.mapped) : nullptr};
}

Image::Image(Device& device, VkExtent2D extent) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = VK_FORMAT_R32_UINT,
                                 .extent = {extent.width, extent.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    image_ = {device, device.vkCreateImage, info, "vkCreateImage"};
    VkMemoryRequirements requirements{};
    device.vkGetImageMemoryRequirements(device.handle(), image_.get(), &requirements);
    const GnomonAllocation& allocation = memory_.emplace(device, requirements, Place::gpu).allocation();
    check(device.vkBindImageMemory(device.handle(), image_.get(), allocation.memory, allocation.offset),
          "vkBindImageMemory");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image_.get(),
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = info.format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    view_ = {device, device.vkCreateImageView, view, "vkCreateImageView"};
}

} // namespace gnomon::gpu
