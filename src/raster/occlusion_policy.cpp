#include "raster/occlusion_policy.h"

namespace gnomon {
namespace {

// Where it hides less than one cluster in this many, it is left off for a while and then tried again.
constexpr uint32_t kMostClustersForEachHidden = 12;
constexpr uint32_t kRestFrames = 60;

} // namespace

void OcclusionPolicy::begin_frame(const Work* past, uint32_t storage) noexcept {
    if (frames_to_rest_ != 0) --frames_to_rest_;
    culls_ = true;
    if (!past) return;
    const auto count = [&](uint32_t queue) { return past->queues[queue_index(storage, queue, kFirstPhase)].count; };
    // A first phase says nothing if it had no history to draw by, or spilled some of what it had.
    const uint32_t drawn = count(kClusterQueue) + count(kHardwareQueue);
    const bool was_tried = count(kTestedQueue) != 0 && drawn != 0 && past->overflows == 0;
    if (was_tried && count(kHiddenQueue) < count(kTestedQueue) / kMostClustersForEachHidden)
        frames_to_rest_ = kRestFrames;
    culls_ = frames_to_rest_ == 0 && count(kBatchQueue) >= kLeastOccludedBatches;
}

} // namespace gnomon
