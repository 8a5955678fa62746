// Buffers, images and barriers.
#pragma once

#include "renderer/device.h"

#include <glm/glm.hpp>

#include <span>

namespace gnomon::tools {

class Buffer {
public:
    enum class Place { gpu, upload, read_back };

    Buffer(const Device& device, VkDeviceSize size, Place place);

    // In GPU memory. Waits for the copy.
    Buffer(const Device& device, std::span<const std::byte> contents);

    VkBuffer handle() const { return buffer_.get(); }
    VkDeviceAddress address() const { return address_; }
    std::span<std::byte> bytes() const { return bytes_; } // empty in GPU memory

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    VkDeviceAddress address_ = 0;
    std::span<std::byte> bytes_;
};

// Memory that a frame's commands share with the CPU, handed out piece by piece.
class Arena {
public:
    struct Piece {
        VkBuffer buffer;
        VkDeviceSize offset;
        VkDeviceAddress address;
        std::byte* bytes;
    };

    Arena(const Device& device, Buffer::Place place) : device_(device), place_(place) {}

    Piece take(size_t size);
    Piece push(std::span<const std::byte> contents);

    // The GPU must have finished with every piece.
    void reset();

private:
    const Device& device_;
    Buffer::Place place_;
    std::vector<Buffer> buffers_; // each larger than the one before
    size_t used_ = 0;             // of the last
};

struct Use {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 access = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT;
};

constexpr Use kCompute{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT};
constexpr Use kDrawing{VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT};
constexpr Use kCopying{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT};
constexpr Use kAnything{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
constexpr Use kCpuReading{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

constexpr VkImageLayout kCopySource = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout kCopyTarget = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

void barrier(VkCommandBuffer commands, Use before, Use after);

class GpuImage {
public:
    struct Shape {
        glm::uvec2 size;
        VkFormat format;
        VkImageUsageFlags usage;
        uint32_t mips = 1;
        uint32_t layers = 1;
        uint32_t samples = 1;
    };

    GpuImage(const Device& device, const Shape& shape);

    VkImage handle() const { return image_.get(); }
    glm::uvec2 size() const { return shape_.size; }
    uint32_t samples() const { return shape_.samples; }
    VkImageView view(uint32_t layer = 0) const { return layer_views_[layer].get(); }
    VkImageView array_view() const { return array_view_.get(); }

    void transition(VkCommandBuffer commands, Use before, VkImageLayout from, Use after, VkImageLayout to,
                    std::optional<uint32_t> only_mip = {}) const;

    // The first mip of every layer, tightly packed, in the layout that is best for the copy.
    void copy_from(VkCommandBuffer commands, const Arena::Piece& piece) const;
    void copy_from(VkCommandBuffer commands, const GpuImage& same_shape) const;
    void copy_to(VkCommandBuffer commands, const Arena::Piece& piece) const;

private:
    VkBufferImageCopy whole(const Arena::Piece& piece) const;

    Shape shape_;
    VkImageAspectFlags aspect_;
    Owned<VkDeviceMemory> memory_;
    Owned<VkImage> image_;
    std::vector<Owned<VkImageView>> layer_views_;
    Owned<VkImageView> array_view_;
};

} // namespace gnomon::tools
