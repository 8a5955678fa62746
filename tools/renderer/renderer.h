// A small deferred renderer: Gnomon's host in the tools and the tests.
#pragma once

#include "renderer/shadows.h"

namespace gnomon::tools {

struct RendererSettings {
    uint32_t frames_in_flight = 1;
    uint32_t pool_pages = 0; // 0 is Gnomon's default, like the next
    uint32_t work_capacity = 0;
};

// The device and the scene must outlive it.
class Renderer {
public:
    Renderer(const Device& device, const Scene& scene, const RendererSettings& settings = {});
    Renderer(const Device&, Scene&&, const RendererSettings& = {}) = delete;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    GnomonContext* context() const { return shadows_.context(); }

    // Queues a frame. If that needs the oldest one's place, waits for it and returns it.
    std::optional<FrameResult> submit(const FrameRequest& request);

    // Waits for the frames still queued, and returns them in order.
    std::vector<FrameResult> finish();

    // Submits a frame and returns it. Results of frames queued earlier are dropped.
    FrameResult render(const FrameRequest& request);

    // Records a frame and throws it away, as a host does when its window was resized under it.
    void abandon(const FrameRequest& request);

private:
    struct Canvas {
        glm::uvec2 size;
        VkFormat depth_format;
        uint32_t layers;
        Surfaces surfaces;
        GpuImage masks;
        GpuImage picture;
        DescriptorSet shading;
    };
    struct ReadBack {
        std::shared_ptr<const Canvas> canvas;
        size_t mask_count = 0;
        const std::byte* masks = nullptr;
        const std::byte* picture = nullptr;
    };
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> fence;
        Arena uploads;
        Arena downloads;
        std::vector<ReadBack> shots;
        uint64_t number = 0; // 0: nothing is queued here
        double record_milliseconds = 0;
    };

    std::shared_ptr<const Canvas> canvas_for(const Shot& shot, size_t suns);
    void record(Slot& slot, const FrameRequest& request);
    void shade(Slot& slot, const FrameRequest& request, size_t index);
    static void read_back(Slot& slot, const FrameRequest& request);
    std::optional<FrameResult> collect(Slot& slot);

    const Device& device_;
    const Scene& scene_;
    Geometry geometry_;
    CameraPass camera_pass_;
    Shadows shadows_;
    Program shading_;
    Owned<VkPipeline> shade_pixels_;
    Owned<VkSampler> sampler_;
    std::map<uint32_t, std::shared_ptr<const Canvas>> canvases_;
    std::vector<Slot> slots_;
    size_t next_slot_ = 0;
};

} // namespace gnomon::tools
