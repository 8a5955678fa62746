#include "gpu/resources.h"

#include <algorithm>

namespace gnomon::gpu {

Buffer::Buffer(Device& device, VkDeviceSize size, Place place, const char* purpose) {
    check_piece(size, purpose, device.memory().largest_buffer, "maxBufferSize");
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    buffer_ = {device, device.vkCreateBuffer, info, "vkCreateBuffer"};
    VkMemoryRequirements requirements{};
    device.vkGetBufferMemoryRequirements(device.handle(), buffer_.get(), &requirements);
    const GnomonAllocation& allocation = memory_.emplace(device, requirements, place, purpose).allocation();
    check(device.vkBindBufferMemory(device.handle(), buffer_.get(), allocation.memory, allocation.offset),
          "vkBindBufferMemory");
    const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer_.get()};
    range_ = {.buffer = buffer_.get(),
              .size = size,
              .address = device.vkGetBufferDeviceAddress(device.handle(), &address),
              .mapped = place == Place::cpu ? static_cast<std::byte*>(allocation.mapped) : nullptr};
}

Image::Image(Device& device, Shape shape, Use use, const char* purpose) : shape_(shape), use_(use) {
    if (const uint32_t side = std::max(shape.width, shape.height); side > device.limits().maxImageDimension2D) {
        fail(GNOMON_MISSING_FEATURE, "%s would be %u texels across, but the device's maxImageDimension2D is %u",
             purpose, side, device.limits().maxImageDimension2D);
    }
    if (shape.layers > device.limits().maxImageArrayLayers) {
        fail(GNOMON_MISSING_FEATURE, "%s would have %u layers, but the device's maxImageArrayLayers is %u", purpose,
             shape.layers, device.limits().maxImageArrayLayers);
    }
    // A driver may refuse to create it, and not say why.
    check_piece(VkDeviceSize{4} * shape.width * shape.height * shape.layers, purpose,
                device.memory().largest_allocation, "maxMemoryAllocationSize");
    const VkImageUsageFlags usage =
        use == Use::depths ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
    constexpr VkFormat kFormats[] = {VK_FORMAT_R32_UINT, kDepthFormat, VK_FORMAT_R32_SFLOAT};
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = kFormats[static_cast<int>(use)],
                                 .extent = {shape.width, shape.height, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = shape.layers,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT};
    image_ = {device, device.vkCreateImage, info, "vkCreateImage"};
    VkMemoryRequirements requirements{};
    device.vkGetImageMemoryRequirements(device.handle(), image_.get(), &requirements);
    const GnomonAllocation& allocation = memory_.emplace(device, requirements, Place::gpu, purpose).allocation();
    check(device.vkBindImageMemory(device.handle(), image_.get(), allocation.memory, allocation.offset),
          "vkBindImageMemory");
    const auto view_of = [&](uint32_t first, uint32_t count) {
        const VkImageViewCreateInfo view{
            .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = image_.get(),
            .viewType = use == Use::stand_in ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
            .format = info.format,
            .subresourceRange = layers(first, count)};
        return View(device, device.vkCreateImageView, view, "vkCreateImageView");
    };
    view_ = view_of(0, shape.layers);
    for (uint32_t layer = 0; use == Use::depths && layer < shape.layers; ++layer)
        layer_views_.push_back(view_of(layer, 1));
}

VkImageSubresourceRange Image::layers(uint32_t first, uint32_t count) const {
    return {use_ == Use::depths ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, first, count};
}

} // namespace gnomon::gpu
