#include "renderer/geometry.h"

#include "shaders/deform_vertices.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cstring>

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

glm::mat3x4 rows_of(const glm::mat4& matrix) {
    return glm::transpose(glm::mat4x3(matrix));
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
    : device_(device),
      scene_(scene),
      rest_(device, pack_meshes()),
      deformed_(device, place_deformers(), Buffer::Place::gpu),
      joints_(device, std::span(joint_rows_).size_bytes(), Buffer::Place::gpu),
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
    std::vector<uint32_t> joint_counts;
    for (const Mesh& mesh : scene_.meshes) joint_counts.push_back(joint_count(mesh));
    VkDeviceSize size = 0;
    for (size_t i = 0; i < scene_.instances.size() + scene_.faint_instances.size(); ++i) {
        const Instance& instance = instance_number(scene_, i);
        std::optional<Deformer>& deformer = deformers_.emplace_back();
        if (const uint32_t joints = joint_counts[instance.mesh]) {
            deformer = Deformer{joint_rows_.size(), joints};
            joint_rows_.resize(joint_rows_.size() + joints, glm::mat3x4(1));
        } else if (deforms(scene_, instance)) {
            deformer = Deformer{size, 0};
            size += 2 * sizeof(glm::vec3) * scene_.meshes[instance.mesh].positions.size();
        }
    }
    return size;
}

void Geometry::bind_indices(VkCommandBuffer commands, uint32_t mesh) const {
    vkCmdBindIndexBuffer(commands, rest_.handle(), arrays_[mesh].indices - rest_.address(), VK_INDEX_TYPE_UINT32);
}

VkDeviceAddress Geometry::deformed(size_t instance) const {
    const std::optional<Deformer>& deformer = deformers_[instance];
    return deformer && deformer->joint_count == 0 ? deformed_.address() + deformer->offset : 0;
}

std::optional<uint32_t> Geometry::first_joint(size_t instance) const {
    const std::optional<Deformer>& deformer = deformers_[instance];
    if (!deformer || deformer->joint_count == 0) return std::nullopt;
    return static_cast<uint32_t>(deformer->offset);
}

void Geometry::deform_vertices(VkCommandBuffer commands, uint32_t instance, const Deformation& wanted,
                               Arena& arena) const {
    const uint32_t mesh = instance_number(scene_, instance).mesh;
    const Arrays& from = arrays_[mesh];
    const auto count = static_cast<uint32_t>(scene_.meshes[mesh].positions.size());
    std::vector<glm::mat3x4> rows(wanted.joint_matrices.size());
    std::ranges::transform(wanted.joint_matrices, rows.begin(), rows_of);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
    program_.push(commands,
                  DeformParams{.positions = from.positions,
                               .normals = from.normals,
                               .joints = from.joints,
                               .joint_weights = from.joint_weights,
                               .morph_offsets = from.morph_offsets,
                               .morph_weights = arena.push(std::as_bytes(std::span(wanted.morph_weights))).address,
                               .joint_rows = rows.empty() ? 0 : arena.push(std::as_bytes(std::span(rows))).address,
                               .deformed = deformed(instance),
                               .vertex_count = count,
                               .target_count = static_cast<uint32_t>(wanted.morph_weights.size())});
    vkCmdDispatch(commands, std::min(count / kDeformThreads + 1, 65535U), 1, 1);
}

void Geometry::deform(VkCommandBuffer commands, const Pose& pose, Arena& arena) {
    bool changed = false;
    for (uint32_t i = 0; i < deformers_.size(); ++i) {
        std::optional<Deformer>& deformer = deformers_[i];
        if (!deformer) continue;
        const Deformation& wanted = instance_number(pose, i).deformation;
        if (deformer->current == wanted) continue;
        if (!std::exchange(changed, true)) barrier(commands, kAnything, kAnything);
        deformer->current = wanted;
        ++deformer->revision;
        if (deformer->joint_count == 0) deform_vertices(commands, i, wanted, arena);
        for (size_t joint = 0; joint < std::min<size_t>(deformer->joint_count, wanted.joint_matrices.size()); ++joint)
            joint_rows_[deformer->offset + joint] = rows_of(wanted.joint_matrices[joint]);
    }
    if (!changed) return;
    if (!joint_rows_.empty()) {
        const Arena::Piece rows = arena.push(std::as_bytes(std::span(joint_rows_)));
        const VkBufferCopy all{rows.offset, 0, std::span(joint_rows_).size_bytes()};
        vkCmdCopyBuffer(commands, rows.buffer, joints_.handle(), 1, &all);
    }
    barrier(commands, kAnything, kAnything);
}

void Geometry::write_transforms(VkCommandBuffer commands, const Pose& pose, Arena& arena) {
    const size_t bytes = pose.instances.size() * sizeof(glm::mat3x4);
    if (bytes == 0) return;
    if (!transforms_) {
        transforms_.emplace(device_, bytes, Buffer::Place::gpu);
        for (const InstancePose& instance : pose.instances) origins_.emplace_back(instance.world_from_object[3]);
    }
    const Arena::Piece piece = arena.take(bytes);
    for (size_t i = 0; i < origins_.size(); ++i) {
        glm::dmat4 origin_from_object = pose.instances[i].world_from_object;
        origin_from_object[3] -= glm::dvec4(origins_[i], 0);
        const glm::mat3x4 rows = rows_of(origin_from_object);
        std::memcpy(piece.bytes + i * sizeof rows, &rows, sizeof rows);
    }
    const VkBufferCopy all{piece.offset, 0, bytes};
    barrier(commands, kAnything, kCopying);
    vkCmdCopyBuffer(commands, piece.buffer, transforms_->handle(), 1, &all);
    barrier(commands, kCopying, kAnything);
}

glm::dmat4 Geometry::world_from_origin(size_t instance) const {
    return glm::translate(glm::dmat4(1), origins_.at(instance));
}

void Geometry::forget_poses() {
    for (std::optional<Deformer>& deformer : deformers_) {
        if (deformer) deformer->current.reset();
    }
}

} // namespace gnomon::tools
