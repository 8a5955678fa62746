// A small deferred renderer: Gnomon's host in the tools and the tests.
#pragma once

#include "renderer/shading.h"

namespace gnomon::tools {

// The device and the scene must outlive it.
class Renderer {
public:
    Renderer(const Device& device, const Scene& scene, const RendererSettings& settings = {});
    Renderer(const Device&, Scene&&, const RendererSettings& = {}) = delete;
    // Renderers that share a world also share its camera passes: the same frame costs only the first of them one.
    Renderer(std::shared_ptr<World> world, const SceneClusters& clusters, const RendererSettings& settings);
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

    // Of the frame last submitted, in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL. It lasts until the next is.
    const GpuImage& last_picture() const;

private:
    struct ReadBack {
        glm::uvec2 size;
        size_t mask_count = 0;
        const std::byte* masks = nullptr;
        const std::byte* picture = nullptr;
    };
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> fence;
        Arena uploads;
        Arena downloads;
        std::vector<Target> targets;
        std::vector<ReadBack> shots;
        std::vector<std::span<const std::byte>> probes;
        Shadows::Recorded frame; // number 0: nothing is queued here
    };

    std::vector<std::future<void>> start_pipelines(const FrameRequest& request, const MaskLayers& layers);
    void draw_targets(Slot& slot, const FrameRequest& request, const MaskLayers& layers);
    void record(Slot& slot, const FrameRequest& request);
    static void read_back(Slot& slot, const FrameRequest& request, const MaskLayers& layers);
    std::optional<FrameResult> collect(Slot& slot);

    std::shared_ptr<World> world_;
    const Device& device_;
    Shadows shadows_;
    Shading shading_;
    std::map<std::optional<uint32_t>, std::shared_ptr<const Canvas>> canvases_; // by camera; none is the observer
    std::vector<Slot> slots_;
    size_t next_slot_ = 0;
    bool awaits_pipelines_;
};

} // namespace gnomon::tools
