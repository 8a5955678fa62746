#include "renderer/resources.h"

#include <algorithm>

namespace gnomon::tools {
namespace {

VkMemoryPropertyFlags properties_of(Buffer::Place place) {
    if (place == Buffer::Place::gpu) return VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    return VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
           (place == Buffer::Place::read_back ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
}

} // namespace

Buffer::Buffer(const Device& device, VkDeviceSize size, Place place) {
    size = std::max<VkDeviceSize>(size, 16);
    buffer_ = device.create(vkCreateBuffer, vkDestroyBuffer,
                            {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = size,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device.handle(), handle(), &requirements);
    memory_ = device.allocate(requirements, properties_of(place));
    check(vkBindBufferMemory(device.handle(), handle(), memory_.get(), 0), "vkBindBufferMemory");
    const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, handle()};
    address_ = vkGetBufferDeviceAddress(device.handle(), &info);
    if (place == Place::gpu) return;
    void* mapped = nullptr;
    check(vkMapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "vkMapMemory");
    bytes_ = {static_cast<std::byte*>(mapped), size};
}

Buffer::Buffer(const Device& device, std::span<const std::byte> contents)
    : Buffer(device, contents.size(), Place::gpu) {
    if (contents.empty()) return;
    const Buffer staging(device, contents.size(), Place::upload);
    std::copy(contents.begin(), contents.end(), staging.bytes().begin());
    device.run([&](VkCommandBuffer commands) {
        const VkBufferCopy region{0, 0, contents.size()};
        vkCmdCopyBuffer(commands, staging.handle(), handle(), 1, &region);
        barrier(commands, kCopying, kAnything);
    });
}

Arena::Piece Arena::take(size_t size) {
    size = (size + 15) / 16 * 16;
    const size_t capacity = buffers_.empty() ? 0 : buffers_.back().bytes().size();
    if (buffers_.empty() || used_ + size > capacity) {
        buffers_.emplace_back(device_, std::max({size, 2 * capacity, size_t{65536}}), place_);
        used_ = 0;
    }
    const Buffer& buffer = buffers_.back();
    const size_t offset = used_;
    used_ += size;
    return {buffer.handle(), offset, buffer.address() + offset, buffer.bytes().data() + offset};
}

Arena::Piece Arena::push(std::span<const std::byte> contents) {
    const Piece piece = take(contents.size());
    std::copy(contents.begin(), contents.end(), piece.bytes);
    return piece;
}

void Arena::reset() {
    if (!buffers_.empty()) buffers_.erase(buffers_.begin(), buffers_.end() - 1);
    used_ = 0;
}

void barrier(VkCommandBuffer commands, Use before, Use after) {
    const VkMemoryBarrier2 memory{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, before.stages, before.access, after.stages, after.access};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
    vkCmdPipelineBarrier2(commands, &info);
}

GpuImage::GpuImage(const Device& device, const Shape& shape)
    : shape_(shape),
      aspect_(shape.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                        : VK_IMAGE_ASPECT_COLOR_BIT) {
    image_ = device.create(vkCreateImage, vkDestroyImage,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = shape.format,
                            .extent = {shape.size.x, shape.size.y, 1},
                            .mipLevels = shape.mips,
                            .arrayLayers = shape.layers,
                            .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                            .usage = shape.usage});
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(device.handle(), handle(), &requirements);
    memory_ = device.allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(device.handle(), handle(), memory_.get(), 0), "vkBindImageMemory");

    const auto make_view = [&](VkImageViewType type, uint32_t first_layer, uint32_t layers) {
        return device.create(vkCreateImageView, vkDestroyImageView,
                             {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                              .image = handle(),
                              .viewType = type,
                              .format = shape.format,
                              .subresourceRange = {aspect_, 0, shape.mips, first_layer, layers}});
    };
    for (uint32_t layer = 0; layer < shape.layers; ++layer)
        layer_views_.push_back(make_view(VK_IMAGE_VIEW_TYPE_2D, layer, 1));
    array_view_ = make_view(VK_IMAGE_VIEW_TYPE_2D_ARRAY, 0, shape.layers);
}

void GpuImage::transition(VkCommandBuffer commands, Use before, VkImageLayout from, Use after, VkImageLayout to,
                          std::optional<uint32_t> only_mip) const {
    const VkImageMemoryBarrier2 change{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = before.stages,
        .srcAccessMask = before.access,
        .dstStageMask = after.stages,
        .dstAccessMask = after.access,
        .oldLayout = from,
        .newLayout = to,
        .image = handle(),
        .subresourceRange = {aspect_, only_mip.value_or(0), only_mip ? 1 : shape_.mips, 0, shape_.layers}};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    vkCmdPipelineBarrier2(commands, &info);
}

void GpuImage::copy_from(VkCommandBuffer commands, const Arena::Piece& piece) const {
    const VkBufferImageCopy region = whole(piece);
    vkCmdCopyBufferToImage(commands, piece.buffer, handle(), kCopyTarget, 1, &region);
}

void GpuImage::copy_from(VkCommandBuffer commands, const GpuImage& same_shape) const {
    const VkImageSubresourceLayers layers{aspect_, 0, 0, shape_.layers};
    const VkImageCopy region{layers, {}, layers, {}, {shape_.size.x, shape_.size.y, 1}};
    vkCmdCopyImage(commands, same_shape.handle(), kCopySource, handle(), kCopyTarget, 1, &region);
}

void GpuImage::copy_to(VkCommandBuffer commands, const Arena::Piece& piece) const {
    const VkBufferImageCopy region = whole(piece);
    vkCmdCopyImageToBuffer(commands, handle(), kCopySource, piece.buffer, 1, &region);
}

VkBufferImageCopy GpuImage::whole(const Arena::Piece& piece) const {
    return {.bufferOffset = piece.offset,
            .imageSubresource = {aspect_, 0, 0, shape_.layers},
            .imageExtent = {shape_.size.x, shape_.size.y, 1}};
}

} // namespace gnomon::tools
