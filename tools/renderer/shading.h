// The passes that use the shadows.
#pragma once

#include "renderer/glass.h"

#include <future>

namespace gnomon::tools {

class Shading {
public:
    Shading(const World& world, const Shadows& shadows);

    void make_sets(Canvas& canvas) const;

    // Starts making the slow pipelines that a request will need. Wait for them before any other call.
    void start_pipelines(const FrameRequest& request, std::vector<std::future<void>>& jobs);

    // Fills the layers of the canvas's masks from its sample masks.
    void pick_samples(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                      const MaskLayers& layers);

    // The points off the depth buffer at which shade() will ask Gnomon, for glass and fog.
    void request_pages(const FrameRequest& request, const Shot& shot, Arena& arena,
                       std::vector<Shadows::Points>& points);

    // Makes the canvas's picture.
    void shade(VkCommandBuffer commands, const FrameRequest& request, const Target& target, const MaskLayers& layers,
               Arena& arena);

    // Fills the layers of local lights from the packed mask.
    void unpack_masks(VkCommandBuffer commands, const FrameRequest& request, const Target& target,
                      const MaskLayers& layers, Arena& arena);

    // Returns where the visibilities will be, as floats.
    std::span<const std::byte> probe(VkCommandBuffer commands, const Probes& probes, VkDeviceAddress offsets,
                                     const Target& target, Arena& uploads, Arena& downloads);

private:
    Lighting lighting_of(const FrameRequest& request, const Target& target, const MaskLayers& layers,
                         Arena& arena) const;
    void bind(VkCommandBuffer commands, const Target& target, std::span<const uint32_t> shader);

    const Scene& scene_;
    const Shadows& shadows_;
    Glass glass_;
    Program program_;
    Program sample_program_;
    Owned<VkPipeline> pick_samples_;
    Owned<VkSampler> sampler_;
    // Made at first use, since those that include gnomon.glsl are slow to compile on a software driver.
    std::map<const uint32_t*, Owned<VkPipeline>> pipelines_;
};

} // namespace gnomon::tools
