#include "gpu/heap.h"

#include "base/lists.h"

#include <algorithm>

namespace gnomon::gpu {
namespace {

constexpr VkDeviceSize kSmallestBlock = VkDeviceSize{1} << 20;
constexpr VkDeviceSize kLargestBlock = VkDeviceSize{64} << 20;

} // namespace

struct Heap::Lease {
    Lease(Heap& owner, Block& home, const Range& part) : heap(owner), block(home), range(part) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { heap.release(block, range); }

    Heap& heap;
    Block& block;
    Range range;
};

Span Heap::allocate(VkDeviceSize size) {
    size = round_up(std::max<VkDeviceSize>(size, 1), 16);
    for (const std::unique_ptr<Block>& block : blocks_) {
        for (size_t gap = 0; gap < block->gaps.size(); ++gap) {
            if (block->gaps[gap].end - block->gaps[gap].begin >= size) return take(*block, gap, size);
        }
    }
    const VkDeviceSize block_size = std::max(size, std::clamp(bytes_used_ / 2, kSmallestBlock, kLargestBlock));
    make_room(blocks_, blocks_.size() + 1);
    std::unique_ptr<Block> block(new Block{Buffer(device_, block_size, place_), {{0, block_size}}});
    Span span = take(*block, 0, size);
    blocks_.push_back(std::move(block));
    return span;
}

Span Heap::take(Block& block, size_t gap, VkDeviceSize size) {
    // There is at most one gap more than there are spans, so with this much room release() never allocates.
    make_room(block.gaps, block.span_count + 2);
    Gap& room = block.gaps[gap];
    const auto lease = std::make_shared<Lease>(*this, block, block.buffer.range().part(room.begin, size));
    room.begin += size;
    if (room.begin == room.end) block.gaps.erase(block.gaps.begin() + static_cast<ptrdiff_t>(gap));
    ++block.span_count;
    bytes_used_ += size;
    return {lease, &lease->range};
}

void Heap::release(Block& block, const Range& range) noexcept {
    bytes_used_ -= range.size;
    if (--block.span_count == 0) {
        std::erase_if(blocks_, [&](const std::unique_ptr<Block>& other) { return other.get() == &block; });
        return;
    }
    Gap freed{range.offset, range.offset + range.size};
    auto next = std::lower_bound(block.gaps.begin(), block.gaps.end(), freed,
                                 [](const Gap& a, const Gap& b) { return a.begin < b.begin; });
    assert((next == block.gaps.end() || freed.end <= next->begin) &&
           (next == block.gaps.begin() || std::prev(next)->end <= freed.begin));
    if (next != block.gaps.end() && next->begin == freed.end) {
        freed.end = next->end;
        next = block.gaps.erase(next);
    }
    if (next != block.gaps.begin() && std::prev(next)->end == freed.begin) {
        std::prev(next)->end = freed.end;
    } else {
        assert(block.gaps.size() < block.gaps.capacity());
        block.gaps.insert(next, freed);
    }
}

} // namespace gnomon::gpu
