// Gets data that never changes into GPU memory.
#pragma once

#include "gpu/commands.h"

namespace gnomon::gpu {

class Uploader {
public:
    explicit Uploader(Device& device) : staging_(device, Place::cpu) {}

    // Returns memory for the caller to fill at once. It is copied to `target` in the next frame that is begun.
    std::byte* stage(const Span& target);

    // The uploads of the frame before are known to have been submitted only now, and `frames` takes them over.
    void prepare(Frames& frames);
    void begin_frame() noexcept { in_frame_ = uploads_.size(); }
    void discard_frame() noexcept { in_frame_ = 0; }

    void record(Commands& commands) const;

private:
    struct Upload {
        Span source;
        Span target;
    };

    Heap staging_;
    std::vector<Upload> uploads_;
    size_t in_frame_ = 0; // how many of the first uploads belong to the frame last begun
};

} // namespace gnomon::gpu
