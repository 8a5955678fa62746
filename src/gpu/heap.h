// Many small allocations out of a few large buffers.
#pragma once

#include "gpu/resources.h"

#include <memory>
#include <vector>

namespace gnomon::gpu {

// Returns to its heap with its last owner.
using Span = std::shared_ptr<const Range>;

// A buffer is released as soon as nothing in it is in use.
class Heap {
public:
    Heap(Device& device, Place place) : device_(device), place_(place) {}
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap() { assert(blocks_.empty() && "a heap must outlive its spans"); }

    // Aligned to 16 bytes.
    Span allocate(VkDeviceSize size);

    VkDeviceSize bytes_used() const { return bytes_used_; }

private:
    struct Gap {
        VkDeviceSize begin;
        VkDeviceSize end;
    };
    struct Block {
        Buffer buffer;
        std::vector<Gap> gaps; // in order, and never touching
        size_t span_count = 0;
    };
    struct Lease;

    Span take(Block& block, size_t gap, VkDeviceSize size);
    void release(Block& block, const Range& range) noexcept;

    Device& device_;
    Place place_;
    std::vector<std::unique_ptr<Block>> blocks_;
    VkDeviceSize bytes_used_ = 0;
};

} // namespace gnomon::gpu
