// Everything that the renderer says to Gnomon.
#pragma once

#include "renderer/canvas.h"
#include "renderer/clusters.h"

namespace gnomon::tools {

struct RendererSettings {
    uint32_t frames_in_flight = 1;
    uint32_t pool_pages = 0; // 0 is Gnomon's default, like the next
    uint32_t work_capacity = 0;
    bool compiles_in_parallel = false; // the first frame's pipelines
    BuildOptions building{};
};

class Shadows {
public:
    // Pages to request beside those of the shot's pixels.
    struct Points {
        const Shot* shot;
        VkDeviceAddress offsets; // from its eye
        uint32_t count;
        float resolution_bias;
    };
    struct Recorded {
        uint64_t number = 0;
        double milliseconds = 0;
    };

    Shadows(const Device& device, const RendererSettings& settings, const Scene& scene, const Geometry& geometry,
            const SceneClusters& clusters);

    GnomonContext* context() const { return context_.get(); }

    // Makes those that such a request needs. Threads that call it together share the work.
    void create_pipelines(const FrameRequest& frame, const MaskLayers& layers) const;

    // Tells Gnomon what differs from the last request.
    void update(const FrameRequest& frame);

    Recorded record(VkCommandBuffer commands, const FrameRequest& frame, std::span<const Target> targets,
                    const MaskLayers& layers, std::span<const Points> points = {});
    void paint(VkCommandBuffer commands, const DebugRequest& debug, const Target& target) const;
    GnomonStatistics statistics(uint64_t frame_number) const;

    // For gnomon.glsl.
    VkDescriptorSetLayout set_layout() const;
    VkDescriptorSet set() const;
    uint32_t light_index(size_t light) const { return gnomon_light_index(lights_.at(light)); }
    uint32_t camera_index(const Shot& shot) const { return gnomon_camera_index(cameras_.at(shot.camera)); }

private:
    struct Caster {
        GnomonInstance instance{};
        glm::dmat4 world_from_object{1};
        CasterOptions options;
        uint64_t revision = 0;
    };

    void create_meshes(const SceneClusters& clusters);
    void update_caster(size_t index, const FrameRequest& frame);
    void update_lights(const FrameRequest& frame);
    void resolve(VkCommandBuffer commands, const FrameRequest& frame, const Target& target,
                 const MaskLayers& layers) const;

    const Scene& scene_;
    const Geometry& geometry_;
    std::vector<bool> animated_;
    UniqueContext context_;
    std::vector<GnomonMesh> meshes_;
    std::vector<Caster> casters_;
    std::vector<GnomonLight> lights_;
    std::map<uint32_t, GnomonCamera> cameras_;
};

} // namespace gnomon::tools
