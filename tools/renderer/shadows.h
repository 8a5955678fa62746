// Everything that the renderer says to Gnomon.
#pragma once

#include "renderer/camera_pass.h"

#include <gnomon/gnomon.hpp>

namespace gnomon::tools {

class Shadows {
public:
    // The images of one shot.
    struct Target {
        const Surfaces* surfaces;
        const GpuImage* masks; // a layer for each sun, in VK_IMAGE_LAYOUT_GENERAL
    };

    Shadows(const GnomonContextDesc& desc, const Scene& scene, const Geometry& geometry);

    GnomonContext* context() const { return context_.get(); }

    // Tells Gnomon what differs from the last request. `deformed` lists the instances whose vertices have moved.
    void update(const FrameRequest& frame, std::span<const uint32_t> deformed);

    // Returns the frame's number.
    uint64_t record(VkCommandBuffer commands, const FrameRequest& frame, std::span<const Target> targets);

private:
    struct Caster {
        GnomonInstance instance{};
        glm::dmat4 world_from_object{1};
        CasterOptions options;
    };

    void create_meshes();
    void update_caster(size_t index, const FrameRequest& frame);
    void update_suns(const FrameRequest& frame);

    const Scene& scene_;
    const Geometry& geometry_;
    std::vector<bool> animated_;
    std::optional<glm::dvec3> pivot_;
    UniqueContext context_;
    std::vector<GnomonMesh> meshes_;
    std::vector<Caster> casters_;
    std::vector<GnomonLight> suns_;
    std::map<uint32_t, GnomonCamera> cameras_;
};

} // namespace gnomon::tools
