// Many small allocations out of a few large buffers.
#pragma once

#include "gpu/resources.h"

#include <map>
#include <memory>
#include <set>

namespace gnomon::gpu {

struct HeapRange : Range, Lifetime {};

// Returns to its heap with its last owner.
using Span = std::shared_ptr<const HeapRange>;

// Takes the smallest gap that fits, in logarithmic time. A buffer is released as soon as nothing in it is in use.
class Heap {
public:
    Heap(Device& device, Place place, const char* purpose) : device_(device), place_(place), purpose_(purpose) {}
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap() { assert(bytes_used_ == 0 && "a heap must outlive its spans"); }

    // Aligned to 16 bytes.
    Span allocate(VkDeviceSize size, Lifetime lifetime);

    VkDeviceSize bytes_used() const { return bytes_used_; }

private:
    struct Gap {
        std::shared_ptr<Buffer> block;
        VkDeviceSize size = 0;
    };
    using GapsByAddress = std::map<VkDeviceAddress, Gap>;
    using GapsBySize = std::set<std::pair<VkDeviceSize, VkDeviceAddress>>;

    // A gap's entries, outside their containers. Each span holds a pair, so that freeing it allocates nothing.
    struct Entries {
        GapsByAddress::node_type by_address;
        GapsBySize::node_type by_size;
    };
    struct Lease;

    static Entries new_entries();
    Entries take_out(GapsByAddress::iterator gap) noexcept;
    void put_in(Entries entries, VkDeviceAddress address, Gap gap) noexcept;
    void release(Lease& lease) noexcept;

    Device& device_;
    Place place_;
    const char* purpose_;
    GapsByAddress gaps_; // no two of one block touch
    GapsBySize gaps_by_size_;
    VkDeviceSize bytes_used_ = 0;
};

} // namespace gnomon::gpu
