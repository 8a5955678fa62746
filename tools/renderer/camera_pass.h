// Draws what a camera sees: depth, base colour and shading normals.
#pragma once

#include "renderer/frame.h"
#include "renderer/geometry.h"

#include <map>

namespace gnomon::tools {

struct Surfaces {
    Surfaces(const Device& device, const Shot& shot);

    const GpuImage& depth_for_shadows() const { return depth_samples ? *depth_samples : depth; }

    GpuImage depth;
    GpuImage color;
    GpuImage normal; // world space, times 0.5 plus 0.5
    std::optional<GpuImage> depth_samples;
};

// What shaders need of a shot. "Offset" is world space with the eye at its origin.
struct Eye {
    explicit Eye(const Shot& shot);

    glm::dvec3 position;
    glm::dmat4 clip_from_offset; // jitter included
    glm::vec4 homogeneous;       // as DrawParams has it
    bool mirrors = false;        // what it sees run counter-clockwise, Vulkan takes for clockwise
};

// Also sets the dynamic state of a pipeline from Program.
void begin_rendering(VkCommandBuffer commands, const Shot& shot, std::span<const VkRenderingAttachmentInfo> colors,
                     const VkRenderingAttachmentInfo& depth);

class CameraPass {
public:
    CameraPass(const Device& device, const Scene& scene, const Geometry& geometry);

    // Draws the instances that are listed, over a copy of `backdrop` if there is one. Like it, the target is then in
    // VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, ready for compute shaders.
    void draw(VkCommandBuffer commands, const Pose& pose, const Shot& shot, std::span<const uint32_t> instances,
              const Surfaces& target, const Surfaces* backdrop, Arena& arena);

    // For other passes that use place_vertices. An instance that is out of view has no place.
    std::optional<DrawnInstance> place(const Pose& pose, uint32_t instance, const Eye& eye) const;
    const DescriptorSet& texture_of(uint32_t mesh) const;
    void draw_mesh(VkCommandBuffer commands, const Program& program, uint32_t mesh,
                   std::span<const DrawnInstance> instances, DrawParams params, Arena& arena) const;

private:
    struct BoundTexture {
        GpuImage image;
        Owned<VkSampler> sampler;
        DescriptorSet set;
    };

    BoundTexture upload(const Texture& texture) const;
    VkPipeline pipeline(VkFormat depth_format, uint32_t samples, uint32_t variant);

    const Device& device_;
    const Scene& scene_;
    const Geometry& geometry_;
    Program program_;
    std::map<std::tuple<VkFormat, uint32_t, uint32_t>, Owned<VkPipeline>> pipelines_;
    std::vector<BoundTexture> textures_; // the scene's, then a white one
    std::vector<Bounds> mesh_bounds_;
};

} // namespace gnomon::tools
