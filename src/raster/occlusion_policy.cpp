#include "raster/occlusion_policy.h"

namespace gnomon {
namespace {

// Where it hides less than one cluster in this many, for a few frames running, it is left off for a while and then
// tried again. One such frame may only have had a poor history.
constexpr uint32_t kMostClustersForEachHidden = 10;
constexpr uint32_t kMostPoorFrames = 3;
constexpr uint32_t kRestFrames = 120;

} // namespace

void OcclusionPolicy::begin_frame(const Work* past, uint32_t storage) noexcept {
    if (frames_to_rest_ != 0) --frames_to_rest_;
    culls_ = true;
    if (!past) return;
    const auto count = [&](uint32_t queue) { return greatest_count(*past, storage, queue); };
    // What is spilled is drawn too late to hide anything.
    if (count(kTestedQueue) != 0 && past->overflows == 0) {
        const bool is_poor = count(kHiddenQueue) < count(kTestedQueue) / kMostClustersForEachHidden;
        poor_frames_ = is_poor ? poor_frames_ + 1 : 0;
    }
    if (poor_frames_ == kMostPoorFrames) {
        poor_frames_ = 0;
        frames_to_rest_ = kRestFrames;
    }
    culls_ = frames_to_rest_ == 0 && count(kBatchQueue) >= kLeastOccludedBatches;
}

} // namespace gnomon
