// A list on the GPU with a record for each instance's slot. It keeps its records as it grows and shrinks.
#pragma once

#include "gpu/commands.h"

namespace gnomon {

class SlotBuffer {
public:
    SlotBuffer(gpu::Device& device, gpu::Frames& frames, VkDeviceSize record_bytes)
        : device_(device), frames_(frames), record_bytes_(record_bytes) {}

    // Does the part of begin_frame() that can fail. With no slots it has no memory.
    void prepare(size_t slots, VkDeviceSize most_bytes = VK_WHOLE_SIZE);
    void begin_frame() noexcept;
    // The next frame starts from zeros.
    void discard_frame() noexcept { submitted_ = nullptr; }

    const gpu::Range& range() const { return buffer_->range(); }
    bool is_new() const { return is_new_; }

    // Records copies that fill a new buffer with what the last frame left, and then zeros.
    void record_resizing(gpu::Commands& commands) const;

private:
    gpu::Device& device_;
    gpu::Frames& frames_;
    VkDeviceSize record_bytes_;
    std::shared_ptr<gpu::Buffer> buffer_;
    std::shared_ptr<gpu::Buffer> submitted_; // what the last frame left the records in; null: nothing valid
    std::shared_ptr<gpu::Buffer> inherited_; // what this frame copies to the start of buffer_
    bool is_new_ = false;
};

} // namespace gnomon
