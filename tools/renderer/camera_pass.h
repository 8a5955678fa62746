// Draws what a camera sees: depth, base colour and shading normals.
#pragma once

#include "renderer/frame.h"
#include "renderer/geometry.h"

#include <array>
#include <map>

namespace gnomon::tools {

struct Surfaces {
    Surfaces(const Device& device, glm::uvec2 size, VkFormat depth_format);

    GpuImage depth;
    GpuImage color;
    GpuImage normal; // world space, times 0.5 plus 0.5
};

class CameraPass {
public:
    CameraPass(const Device& device, const Scene& scene, const Geometry& geometry);

    // Leaves the images in VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, ready for compute shaders.
    void draw(VkCommandBuffer commands, const FrameRequest& frame, const Shot& shot, const Surfaces& target,
              Arena& arena);

private:
    struct BoundTexture {
        GpuImage image;
        Owned<VkSampler> sampler;
        DescriptorSet set;
    };

    BoundTexture upload(const Texture& texture) const;
    VkPipeline pipeline(VkFormat depth_format, bool tests_alpha);
    std::vector<DrawnInstance> visible_instances(uint32_t mesh, const FrameRequest& frame, const Shot& shot) const;

    const Device& device_;
    const Scene& scene_;
    const Geometry& geometry_;
    Program program_;
    std::map<std::pair<VkFormat, bool>, Owned<VkPipeline>> pipelines_;
    std::vector<BoundTexture> textures_; // the scene's, then a white one
    std::vector<Bounds> mesh_bounds_;
    std::vector<std::vector<uint32_t>> mesh_instances_;
};

// From world space with the eye at its origin, jitter included.
glm::dmat4 clip_from_offset(const Shot& shot);

// As DrawParams has it.
glm::vec4 homogeneous_eye(const Shot& shot);

} // namespace gnomon::tools
