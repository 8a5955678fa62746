// The links between instances and the host's transforms on the GPU. They are apart from the instances, because marking
// needs this frame's, while the cache has yet to see the instances as they were.
#pragma once

#include "scene/records.h"
#include "scene/slot_buffer.h"

namespace gnomon {

class Transforms {
public:
    Transforms(gpu::Device& device, gpu::Frames& frames) : frames_(frames), table_(device, frames, sizeof(LinkSlot)) {}

    static void need_passes(gpu::PassNeeds& needs);

    // For a table of so many slots, or none, and at most so many calls of replace().
    void prepare(size_t slots, size_t changes, gpu::Frames::Requirements& frame);
    // `slots` are those still in use, and `stride` is that of the host's transforms.
    Links begin_frame(uint32_t slots, VkDeviceAddress transforms, uint32_t stride) noexcept;
    void replace(const Link& link) noexcept;
    void discard_frame() noexcept { table_.discard_frame(); }

    // Brings the table up to date.
    void start(gpu::Commands& commands) const;
    // After the CPU's changes to the instances, and before their poses.
    void apply(gpu::Commands& commands) const;

private:
    gpu::Frames& frames_;
    SlotBuffer table_;
    bool has_table_ = false; // in the next frame, like the next
    VkDeviceSize change_bytes_ = 0;
    gpu::Range changes_;
    uint32_t change_count_ = 0;
    Links links_{};
};

} // namespace gnomon
