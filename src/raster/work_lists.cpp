#include "raster/work_lists.h"

#include <algorithm>
#include <bit>

namespace gnomon {
namespace {

constexpr ListLengths lengths_for(uint32_t work_capacity) {
    return {.nodes = work_capacity / 2, .clusters = work_capacity, .patch_words = work_capacity * 2};
}

constexpr ListLengths kLongest = lengths_for(GNOMON_MAX_WORK_CAPACITY);

// Follows work down the lists of a round. Each is fed only by what fitted in those before.
class Estimate {
public:
    uint32_t needed(double count) const { return static_cast<uint32_t>(std::min(count * scale_, 1e9)); }
    void pass_through(double count, double capacity) { scale_ *= std::max(count / capacity, 1.0); }

private:
    double scale_ = 1;
};

} // namespace

ListLengths PastWork::lengths_needed() const {
    ListLengths most;
    const double shares = raster != GNOMON_RASTER_COMPUTE ? 2 : 1; // of the list of clusters
    for (uint32_t storage = 0; storage < kStorages; ++storage) {
        const auto count = [&](uint32_t queue) { return greatest_count(work, storage, queue); };
        Estimate estimate;
        const auto follow = [&](uint32_t& length, double entries, uint32_t room) {
            length = std::max(length, estimate.needed(entries));
            estimate.pass_through(entries, room);
        };
        follow(most.nodes, std::max(count(kNodeQueue), count(kBatchQueue)), capacity.nodes);
        follow(most.clusters, shares * std::max(count(kClusterQueue), count(kHardwareQueue)), capacity.clusters);
        most.patch_words = std::max(most.patch_words, estimate.needed(count(kFoliageQueue)));
        follow(most.nodes, kSplitJobEntries * count(kSplitQueue), capacity.nodes);
        follow(most.patch_words, count(kPatchQueue), capacity.patch_words);
    }
    return most;
}

WorkLists::WorkLists(gpu::Device& device, gpu::Frames& frames, uint32_t work_capacity)
    : device_(device),
      frames_(frames),
      nodes_{2 * sizeof(uvec2), lengths_for(work_capacity).nodes, kLongest.nodes},
      clusters_{sizeof(uvec2), lengths_for(work_capacity).clusters, kLongest.clusters},
      patches_{sizeof(uvec4), lengths_for(work_capacity).patch_words, kLongest.patch_words} {
    for (List* list : {&nodes_, &clusters_, &patches_}) resize(*list, list->least);
}

void WorkLists::resize(List& list, uint32_t capacity) {
    frames_.replace(list.buffer, device_, VkDeviceSize{list.entry_bytes} * capacity);
    list.capacity = capacity;
}

void WorkLists::fit(List& list, uint32_t needed, uint64_t load) {
    if (list.capacity != list.least && is_excessive(list.load, load, 0)) resize(list, list.least);
    // Before it is quite full, so that work which rises slowly never spills.
    if (needed + needed / 8 <= list.capacity || list.capacity == list.limit) return;
    try {
        resize(list, std::min(needed + needed / 2, list.limit));
        list.load = load;
    } catch (const Failure& failure) {
        if (failure.code != GNOMON_OUT_OF_MEMORY) throw;
        // Frames are right without it.
        list.limit = list.capacity;
    }
}

void WorkLists::prepare(gpu::Tables& tables, const std::optional<PastWork>& past, uint32_t instance_count,
                        uint64_t load) {
    const VkDeviceSize spill_bytes = sizeof(uint32_t) * std::bit_ceil(instance_count);
    if (!spills_ || !spills_->suits(spill_bytes)) frames_.replace(spills_, device_, spill_bytes);
    const ListLengths needed = past && !is_excessive(past->load, load, 0) ? past->lengths_needed() : ListLengths{};
    fit(nodes_, needed.nodes, load);
    fit(clusters_, needed.clusters, load);
    fit(patches_, needed.patch_words, load);
    tables.buffers[kNodesBinding] = nodes_.buffer->range();
    tables.buffers[kClusterDrawsBinding] = clusters_.buffer->range();
    tables.buffers[kPatchesBinding] = patches_.buffer->range();
    tables.buffers[kSpillsBinding] = spills_->range();
}

} // namespace gnomon
