#include "renderer/geometry.h"

#include "shaders/deform_vertices.h"

namespace gnomon::tools {
namespace {

// Returns where the elements start, which is 0 only if there are none.
template <typename Element>
VkDeviceSize append(std::vector<std::byte>& bytes, const std::vector<Element>& elements) {
    if (elements.empty()) return 0;
    const size_t start = bytes.size() / 16 * 16 + 16;
    const std::span<const std::byte> added = std::as_bytes(std::span(elements));
    bytes.resize(start);
    bytes.insert(bytes.end(), added.begin(), added.end());
    return start;
}

std::vector<glm::vec3> morph_offsets(const Mesh& mesh) {
    std::vector<glm::vec3> offsets;
    for (const MorphTarget& target : mesh.morph_targets) {
        const size_t end = offsets.size() + 2 * mesh.positions.size();
        offsets.insert(offsets.end(), target.position_offsets.begin(), target.position_offsets.end());
        offsets.insert(offsets.end(), target.normal_offsets.begin(), target.normal_offsets.end());
        offsets.resize(end, glm::vec3(0));
    }
    return offsets;
}

} // namespace

const Instance& instance_number(const Scene& scene, size_t number) {
    return number < scene.instances.size() ? scene.instances[number]
                                           : scene.faint_instances.at(number - scene.instances.size());
}

const InstancePose& instance_number(const Pose& pose, size_t number) {
    return number < pose.instances.size() ? pose.instances[number]
                                          : pose.faint_instances.at(number - pose.instances.size());
}

Geometry::Geometry(const Device& device, const Scene& scene)
    : scene_(scene),
      rest_(device, pack_meshes()),
      deformed_(device, place_deformers(), Buffer::Place::gpu),
      program_(device, VK_SHADER_STAGE_COMPUTE_BIT, {}),
      pipeline_(program_.compute_pipeline(shaders::deform_vertices.code)) {
    for (Arrays& mesh : arrays_) {
        for (VkDeviceAddress* array : {&mesh.positions, &mesh.normals, &mesh.uvs, &mesh.colors, &mesh.alphas,
                                       &mesh.joints, &mesh.joint_weights, &mesh.morph_offsets, &mesh.indices}) {
            if (*array != 0) *array += rest_.address();
        }
    }
}

std::vector<std::byte> Geometry::pack_meshes() {
    std::vector<std::byte> bytes;
    for (const Mesh& mesh : scene_.meshes) {
        arrays_.push_back({append(bytes, mesh.positions), append(bytes, mesh.normals), append(bytes, mesh.uvs),
                           append(bytes, mesh.colors), append(bytes, mesh.alphas), append(bytes, mesh.joints),
                           append(bytes, mesh.joint_weights), append(bytes, morph_offsets(mesh)),
                           append(bytes, mesh.indices)});
    }
    return bytes;
}

VkDeviceSize Geometry::place_deformers() {
    VkDeviceSize size = 0;
    for (size_t i = 0; i < scene_.instances.size() + scene_.faint_instances.size(); ++i) {
        const Instance& instance = instance_number(scene_, i);
        std::optional<Deformer>& deformer = deformers_.emplace_back();
        if (!deforms(scene_, instance)) continue;
        deformer = Deformer{size};
        size += 2 * sizeof(glm::vec3) * scene_.meshes[instance.mesh].positions.size();
    }
    return size;
}

void Geometry::bind_indices(VkCommandBuffer commands, uint32_t mesh) const {
    vkCmdBindIndexBuffer(commands, rest_.handle(), arrays_[mesh].indices - rest_.address(), VK_INDEX_TYPE_UINT32);
}

VkDeviceAddress Geometry::deformed(size_t instance) const {
    const std::optional<Deformer>& deformer = deformers_[instance];
    return deformer ? deformed_.address() + deformer->offset : 0;
}

void Geometry::deform(VkCommandBuffer commands, const Pose& pose, Arena& arena) {
    bool changed = false;
    for (uint32_t i = 0; i < deformers_.size(); ++i) {
        std::optional<Deformer>& deformer = deformers_[i];
        if (!deformer) continue;
        const Deformation& wanted = instance_number(pose, i).deformation;
        if (deformer->current == wanted) continue;
        if (!changed) {
            barrier(commands, kAnything, kCompute);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
        }
        deformer->current = wanted;
        ++deformer->revision;
        changed = true;

        const uint32_t mesh = instance_number(scene_, i).mesh;
        const Arrays& from = arrays_[mesh];
        const auto count = static_cast<uint32_t>(scene_.meshes[mesh].positions.size());
        const VkDeviceAddress matrices = arena.push(std::as_bytes(std::span(wanted.joint_matrices))).address;
        program_.push(commands,
                      DeformParams{.positions = from.positions,
                                   .normals = from.normals,
                                   .joints = from.joints,
                                   .joint_weights = from.joint_weights,
                                   .morph_offsets = from.morph_offsets,
                                   .morph_weights = arena.push(std::as_bytes(std::span(wanted.morph_weights))).address,
                                   .joint_matrices = wanted.joint_matrices.empty() ? 0 : matrices,
                                   .deformed = deformed(i),
                                   .vertex_count = count,
                                   .target_count = static_cast<uint32_t>(wanted.morph_weights.size())});
        vkCmdDispatch(commands, std::min(count / kDeformThreads + 1, 65535U), 1, 1);
    }
    if (changed) barrier(commands, kCompute, kAnything);
}

void Geometry::forget_poses() {
    for (std::optional<Deformer>& deformer : deformers_) {
        if (deformer) deformer->current.reset();
    }
}

} // namespace gnomon::tools
