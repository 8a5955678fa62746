// Several storage buffers in one allocation, so that one command clears those that start each frame as zeros.
#pragma once

#include "gpu/commands.h"

#include <initializer_list>

namespace gnomon::gpu {

class PackedBuffers : public Lifetime {
public:
    struct Part {
        uint32_t binding;
        VkDeviceSize size; // 0: it is left out
    };

    PackedBuffers(Device& device, std::initializer_list<Part> cleared, std::initializer_list<Part> others = {});

    void bind(Tables& tables) const;
    void clear(Commands& commands) const { commands.clear(cleared_); }
    const Range& part(uint32_t binding) const { return parts_[binding]; }

private:
    Buffer buffer_;
    Range cleared_;
    std::array<Range, kBindingCount> parts_{};
};

} // namespace gnomon::gpu
