// Multisampled depth buffers. Every pass but a few reads a single-sampled one that is made of their pixels' centres.
#pragma once

#include "views/frame_tables.h"
#include "views/receivers.h"

namespace gnomon {

class Multisampling {
public:
    // Each camera has the slot of its index. The others are for a depth buffer that was not marked, and for a mask.
    static constexpr uint32_t kUnmarkedSlot = kMaxCameras;
    static constexpr uint32_t kMaskSlot = kMaxCameras + 1;

    Multisampling(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    static void need_passes(gpu::PassNeeds& needs);

    // As a frame begins. Gives back what belongs to no camera of these, or has long been idle.
    void keep_only_for(CameraSet cameras);

    // Makes room in a slot. Fails if the device's samples may not be where Gnomon takes them to be.
    void reserve(uint32_t slot, ivec4 viewport);

    // Takes one set of images.
    void find_centres(gpu::Commands& commands, uint32_t slot, gpu::HostImages images, const DepthBuffer& depths) const;

    const gpu::Image& image(uint32_t slot) const { return *slots_[slot].image; }
    VkDeviceAddress edges(uint32_t slot) const { return slots_[slot].edges->range().address; }

private:
    struct Slot {
        std::shared_ptr<gpu::Image> image;
        std::shared_ptr<gpu::Buffer> edges;
        uint64_t last_use = 0;
    };

    gpu::Device& device_;
    gpu::Frames& frames_;
    std::array<Slot, kMaskSlot + 1> slots_;
};

} // namespace gnomon
