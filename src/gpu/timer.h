// GPU times of one frame's passes.
#pragma once

#include "gpu/device.h"

#include <vector>

namespace gnomon::gpu {

// A pass lasts from the timestamp before it to its own, so the barriers between passes are counted too.
class Timer {
public:
    explicit Timer(const Device& device);

    void restart(bool enabled);

    // Ends the pass `name`, a static string. Null starts a run of passes instead.
    void timestamp(VkCommandBuffer commands, const char* name);

    // Fills `pass_count` and `passes`.
    void read(GnomonStatistics& statistics) const;

private:
    const Device* device_;
    Owned<VkQueryPool, &Device::vkDestroyQueryPool> queries_;
    std::vector<const char*> names_;
    bool enabled_ = false;
};

} // namespace gnomon::gpu
