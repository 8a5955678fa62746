// A scene's vertices on the GPU, and the instances that deform them.
#pragma once

#include "renderer/program.h"
#include "renderer/records.h"
#include "renderer/resources.h"
#include "scene/pose.h"

namespace gnomon::tools {

// The renderer numbers a scene's faint instances after its others.
const Instance& instance_number(const Scene& scene, size_t number);
const InstancePose& instance_number(const Pose& pose, size_t number);

class Geometry {
public:
    // Addresses; 0 where the mesh has none.
    struct Arrays {
        VkDeviceAddress positions, normals, uvs, colors, alphas, joints, joint_weights, morph_offsets, indices;
    };

    Geometry(const Device& device, const Scene& scene);

    const Arrays& arrays(uint32_t mesh) const { return arrays_[mesh]; }
    void bind_indices(VkCommandBuffer commands, uint32_t mesh) const;

    // Where an instance's positions are, with its normals after them; 0 for a rigid one.
    VkDeviceAddress deformed(size_t instance) const;

    // Changes whenever its vertices do.
    uint64_t revision(size_t instance) const { return deformers_[instance] ? deformers_[instance]->revision : 0; }

    // Brings the deformed vertices to the pose.
    void deform(VkCommandBuffer commands, const Pose& pose, Arena& arena);

    // What the last deform() recorded will not be submitted.
    void forget_poses();

private:
    struct Deformer {
        VkDeviceSize offset;
        std::optional<Deformation> current;
        uint64_t revision = 0;
    };

    const Scene& scene_;
    std::vector<Arrays> arrays_;
    std::vector<std::optional<Deformer>> deformers_; // for each instance
    Buffer rest_;
    Buffer deformed_;
    Program program_;
    Owned<VkPipeline> pipeline_;

    std::vector<std::byte> pack_meshes();
    VkDeviceSize place_deformers();
};

} // namespace gnomon::tools
