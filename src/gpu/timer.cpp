#include "gpu/timer.h"

#include <algorithm>
#include <array>
#include <cassert>

namespace gnomon::gpu {
namespace {

// Enough for every sun's maps to be marked, summarised and resolved twice. Passes beyond it go untimed.
constexpr uint32_t kCapacity = 128 + 30 * GNOMON_MAX_SUN_MAPS;

} // namespace

Timer::Timer(const Device& device) : device_(&device) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = kCapacity};
    queries_ = {device, device.vkCreateQueryPool, info, "vkCreateQueryPool"};
    device.vkResetQueryPool(device.handle(), queries_.get(), 0, kCapacity);
    names_.reserve(kCapacity);
}

void Timer::restart(bool enabled) {
    if (!names_.empty()) {
        device_->vkResetQueryPool(device_->handle(), queries_.get(), 0, static_cast<uint32_t>(names_.size()));
    }
    names_.clear();
    enabled_ = enabled;
}

void Timer::timestamp(VkCommandBuffer commands, const char* name) {
    if (!enabled_ || names_.size() == kCapacity) return;
    device_->vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(),
                                  static_cast<uint32_t>(names_.size()));
    names_.push_back(name);
}

void Timer::read(GnomonStatistics& statistics) const {
    statistics.pass_count = 0;
    if (names_.empty()) return;
    std::array<uint64_t, kCapacity> ticks{};
    const VkResult result =
        device_->vkGetQueryPoolResults(device_->handle(), queries_.get(), 0, static_cast<uint32_t>(names_.size()),
                                       sizeof ticks, ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY) fail(GNOMON_NOT_READY, "frame_number names a frame that the GPU has not finished");
    check(result, "vkGetQueryPoolResults");

    for (size_t i = 1; i < names_.size(); ++i) {
        if (!names_[i]) continue;
        GnomonPassTime* const end = statistics.passes + statistics.pass_count;
        GnomonPassTime* pass =
            std::find_if(statistics.passes, end, [&](const GnomonPassTime& other) { return other.name == names_[i]; });
        if (pass == end) {
            assert(statistics.pass_count < GNOMON_MAX_PASSES);
            ++statistics.pass_count;
            *pass = {names_[i], 0};
        }
        // A counter with fewer than 64 bits wraps now and then.
        const uint64_t elapsed = ticks[i] > ticks[i - 1] ? ticks[i] - ticks[i - 1] : 0;
        pass->milliseconds += static_cast<double>(elapsed) * device_->limits().timestampPeriod * 1e-6;
    }
}

} // namespace gnomon::gpu
