// The forward pass: what is blended, and too faint to be in the depth buffer or to cast a shadow.
#pragma once

#include "renderer/shadows.h"
#include "renderer/world.h"

namespace gnomon::tools {

class Glass {
public:
    Glass(const World& world, const Shadows& shadows);

    // Offsets from the eye, spread over the glass.
    std::vector<glm::vec3> points_in_view(const FrameRequest& request, const Eye& eye) const;

    // Makes its pipeline, if the shot sees any.
    void prepare(const FrameRequest& request, const Shot& shot);

    // Blends it over the canvas's radiance, between compute passes.
    void draw(VkCommandBuffer commands, const FrameRequest& request, const Target& target, VkDeviceAddress lighting,
              Arena& arena);

private:
    struct Pane {
        uint32_t mesh;
        DrawnInstance placed;
        float distance;
    };

    std::vector<Pane> furthest_first(const FrameRequest& request, const Eye& eye) const;
    VkPipeline pipeline_for(VkFormat depth_format);

    const World& world_;
    const Shadows& shadows_;
    std::vector<uint32_t> instances_;
    std::map<uint32_t, std::vector<glm::vec3>> samples_; // by mesh
    Program program_;
    std::map<VkFormat, Owned<VkPipeline>> pipelines_; // by depth format
};

} // namespace gnomon::tools
