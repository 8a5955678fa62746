// Buffers and images with their memory.
#pragma once

#include "base/lists.h"
#include "base/numbers.h"
#include "gpu/memory.h"

#include <cassert>
#include <cstddef>
#include <vector>

namespace gnomon::gpu {

// Says which frames can have used a resource. An attempt is a frame that was begun, whether it was then submitted or
// discarded; they count from 1.
struct Lifetime {
    uint64_t first_attempt = 0;
};

// Part of a buffer, which it does not own.
struct Range {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    VkDeviceSize size = 0;
    VkDeviceAddress address = 0;
    std::byte* mapped = nullptr; // null in Place::gpu

    Range part(VkDeviceSize start, VkDeviceSize length) const {
        assert(start + length <= size);
        return {buffer, offset + start, length, address + start, mapped ? mapped + start : nullptr};
    }
};

// Usable for storage, copies and indirect arguments, and through its address.
class Buffer : public Lifetime {
public:
    Buffer(Device& device, VkDeviceSize size, Place place = Place::gpu, const char* purpose = "a buffer");

    const Range& range() const { return range_; }

    // Whether it is neither too small nor far too large.
    bool suits(VkDeviceSize bytes) const {
        return range_.size >= bytes && !is_excessive(range_.size, bytes, kSlackBytes);
    }

private:
    std::optional<Memory> memory_;
    Owned<VkBuffer, &Device::vkDestroyBuffer> buffer_;
    Range range_;
};

// One that shaders can sample. It is a 2D array of 32-bit unsigned texels that they can also write, or of depths to
// draw to; or it stands in for an image of the host's, as one layer of floats.
class Image : public Lifetime {
public:
    enum class Use { storage, depths, stand_in };
    static constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

    struct Shape {
        uint32_t width = 1;
        uint32_t height = 1;
        uint32_t layers = 1;

        bool operator==(const Shape&) const = default;
    };

    Image(Device& device, Shape shape, Use use = Use::storage, const char* purpose = "an image");

    const Shape& shape() const { return shape_; }
    VkImage handle() const { return image_.get(); }
    VkImageView view() const { return view_.get(); }
    VkImageView layer_view(uint32_t layer) const {
        assert(use_ == Use::depths && layer < shape_.layers);
        return layer_views_[layer].get();
    }
    VkImageSubresourceRange layers(uint32_t first, uint32_t count) const;

    // The one that it is in whenever it is not being drawn to.
    VkImageLayout layout() const {
        return use_ == Use::depths ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL;
    }

private:
    using View = Owned<VkImageView, &Device::vkDestroyImageView>;

    Shape shape_;
    Use use_;
    std::optional<Memory> memory_;
    Owned<VkImage, &Device::vkDestroyImage> image_;
    View view_;
    std::vector<View> layer_views_;
};

} // namespace gnomon::gpu
