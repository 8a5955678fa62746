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

    // Where the positions of an instance with morph targets are, with its normals after them; 0 for any other.
    VkDeviceAddress deformed(size_t instance) const;

    // Instances that joints alone move are skinned as they are drawn. Their matrices are three rows each.
    VkDeviceAddress joint_matrices() const { return joints_.address(); }
    uint32_t joint_matrix_count() const { return static_cast<uint32_t>(joint_rows_.size()); }
    std::optional<uint32_t> first_joint(size_t instance) const;

    // Changes whenever its vertices do.
    uint64_t revision(size_t instance) const { return deformers_[instance] ? deformers_[instance]->revision : 0; }

    // Brings the deformed vertices and the matrices to the pose.
    void deform(VkCommandBuffer commands, const Pose& pose, Arena& arena);

    // Puts each instance's matrix in a buffer, as three rows. Floats would not do far from the world's origin, so each
    // has an origin of its own, where the first call found it.
    void write_transforms(VkCommandBuffer commands, const Pose& pose, Arena& arena);
    VkDeviceAddress transforms() const { return transforms_ ? transforms_->address() : 0; }
    uint32_t transform_count() const { return static_cast<uint32_t>(origins_.size()); }
    glm::dmat4 world_from_origin(size_t instance) const;

    // What the last deform() recorded will not be submitted.
    void forget_poses();

private:
    struct Deformer {
        VkDeviceSize offset;  // of its vertices in bytes, or of its matrices
        uint32_t joint_count; // 0: it has vertices of its own
        std::optional<Deformation> current;
        uint64_t revision = 0;
    };

    const Device& device_;
    const Scene& scene_;
    std::vector<Arrays> arrays_;
    std::vector<std::optional<Deformer>> deformers_; // for each instance
    std::vector<glm::mat3x4> joint_rows_;
    Buffer rest_;
    Buffer deformed_;
    Buffer joints_;
    std::vector<glm::dvec3> origins_;
    std::optional<Buffer> transforms_;
    Program program_;
    Owned<VkPipeline> pipeline_;

    std::vector<std::byte> pack_meshes();
    VkDeviceSize place_deformers();
    void deform_vertices(VkCommandBuffer commands, uint32_t instance, const Deformation& wanted, Arena& arena) const;
};

} // namespace gnomon::tools
