// Gets data that never changes into GPU memory.
#pragma once

#include "gpu/commands.h"

namespace gnomon::gpu {

class Uploader {
public:
    struct Staged {
        Span target;
        std::byte* bytes; // for the caller to fill at once
    };

    Uploader(Heap& staging, Frames& frames) : staging_(staging), frames_(frames) {}

    // The bytes are copied to the target in the next frame that is begun, unless the target has gone by then.
    Staged stage(Heap& heap, VkDeviceSize size);

    // Does the part of begin_frame() that can fail.
    void prepare();
    // The uploads of the frame before are known to have been submitted only now.
    void begin_frame() noexcept;
    void discard_frame() noexcept { in_frame_ = 0; }

    void record(Commands& commands) const;

private:
    // It belongs to the target's owners, so the source goes when they do.
    struct Upload {
        Span source;
        Span target;
    };

    Heap& staging_;
    Frames& frames_;
    std::vector<std::weak_ptr<Upload>> uploads_;
    size_t in_frame_ = 0; // how many of the first uploads belong to the frame last begun
};

} // namespace gnomon::gpu
