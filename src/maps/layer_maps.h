// The memory of views that are layers of an image, and of their depth ranges and moments. None of it outlasts a frame.
#pragma once

#include "gpu/commands.h"
#include "maps/records.h"

namespace gnomon {

class LayerMaps {
public:
    struct Requirements {
        uint32_t layers = 0;
        uint32_t side = 0;
        uint32_t moment_layers = 0; // after the others
        bool attachments = false;   // the hardware draws, into an image of its own
    };

    LayerMaps(gpu::Device& device, gpu::Frames& frames) : device_(device), frames_(frames) {}

    // Holds exactly what is required, so an unused technique costs no memory.
    void prepare(gpu::Tables& tables, const Requirements& required);
    void discard_frame() noexcept { initialised_ = false; }
    void start(gpu::Commands& commands);

    const gpu::Image* attachments() const { return attachments_.get(); } // may be null

private:
    void prepare_image(std::shared_ptr<gpu::Image>& image, bool required, gpu::Image::Shape shape, gpu::Image::Use use);
    void prepare_ranges(VkDeviceSize bytes);

    gpu::Device& device_;
    gpu::Frames& frames_;
    std::shared_ptr<gpu::Image> layers_;
    std::shared_ptr<gpu::Image> attachments_;
    std::shared_ptr<gpu::Buffer> ranges_;
    bool initialised_ = false;
};

} // namespace gnomon
