#include "gpu/heap.h"

#include <algorithm>

namespace gnomon::gpu {
namespace {

constexpr VkDeviceSize kSmallestBlock = VkDeviceSize{1} << 20;
constexpr VkDeviceSize kLargestBlock = VkDeviceSize{64} << 20;

} // namespace

struct Heap::Lease {
    explicit Lease(Heap& owner) : heap(owner) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
        if (block) heap.release(*this);
    }

    Heap& heap;
    Entries entries = new_entries();
    std::shared_ptr<Buffer> block;
    HeapRange range;
};

Span Heap::allocate(VkDeviceSize size, Lifetime lifetime) {
    size = round_up(std::max<VkDeviceSize>(size, 1), 16);
    const auto lease = std::make_shared<Lease>(*this);
    auto best = gaps_by_size_.lower_bound({size, 0});
    if (best == gaps_by_size_.end()) {
        const VkDeviceSize block_size = std::max(size, std::clamp(bytes_used_ / 2, kSmallestBlock, kLargestBlock));
        const auto block = std::make_shared<Buffer>(device_, block_size, place_, purpose_);
        put_in(new_entries(), block->range().address, {block, block_size});
        best = gaps_by_size_.lower_bound({size, 0});
    }

    const auto [room, address] = *best;
    Entries gap = take_out(gaps_.find(address));
    lease->block = gap.by_address.mapped().block;
    const Range& whole = lease->block->range();
    lease->range = {whole.part(address - whole.address, size), lifetime};
    if (room > size) put_in(std::move(gap), address + size, {lease->block, room - size});
    bytes_used_ += size;
    return {lease, &lease->range};
}

void Heap::release(Lease& lease) noexcept {
    VkDeviceAddress address = lease.range.address;
    VkDeviceSize size = lease.range.size;
    bytes_used_ -= size;
    if (const auto after = gaps_.find(address + size); after != gaps_.end() && after->second.block == lease.block) {
        size += after->second.size;
        take_out(after);
    }
    if (auto before = gaps_.lower_bound(address); before != gaps_.begin()) {
        --before;
        if (before->first + before->second.size == address && before->second.block == lease.block) {
            address = before->first;
            size += before->second.size;
            take_out(before);
        }
    }
    // Otherwise the lease is the block's last owner.
    if (size != lease.block->range().size) put_in(std::move(lease.entries), address, {lease.block, size});
}

Heap::Entries Heap::new_entries() {
    GapsByAddress by_address;
    GapsBySize by_size;
    return {by_address.extract(by_address.emplace(0, Gap{}).first), by_size.extract(by_size.emplace().first)};
}

Heap::Entries Heap::take_out(GapsByAddress::iterator gap) noexcept {
    GapsBySize::node_type by_size = gaps_by_size_.extract({gap->second.size, gap->first});
    return {gaps_.extract(gap), std::move(by_size)};
}

void Heap::put_in(Entries entries, VkDeviceAddress address, Gap gap) noexcept {
    entries.by_size.value() = {gap.size, address};
    entries.by_address.key() = address;
    entries.by_address.mapped() = std::move(gap);
    gaps_by_size_.insert(std::move(entries.by_size));
    gaps_.insert(std::move(entries.by_address));
}

} // namespace gnomon::gpu
