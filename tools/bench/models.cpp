#include "bench/models.h"

#include "scene/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <stdexcept>

namespace gnomon::tools {
namespace {

constexpr double kPosesPerSecond = 240;

} // namespace

Model::Model(Scene& scene, const Scene& own, double height) : instances_(own.instances) {
    const Bounds box = world_bounds(own, pose_at(own, 0));
    if (!(box.high.y > box.low.y)) throw std::runtime_error("a benchmark's model has no height");
    const glm::dvec3 foot((box.low.x + box.high.x) / 2, box.low.y, (box.low.z + box.high.z) / 2);
    const glm::dmat4 model_from_file =
        glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(height / (box.high.y - box.low.y))), -foot);
    cycle_.resize(static_cast<size_t>(std::clamp(duration(own) * kPosesPerSecond, 1.0, 60 * kPosesPerSecond)));
    for (size_t i = 0; i < cycle_.size(); ++i) {
        cycle_[i] = pose_at(own, static_cast<double>(i) / kPosesPerSecond).instances;
        for (InstancePose& instance : cycle_[i])
            instance.world_from_object = model_from_file * instance.world_from_object;
    }

    for (Instance& instance : instances_) {
        instance.mesh += static_cast<uint32_t>(scene.meshes.size());
        if (instance.skin) *instance.skin += static_cast<uint32_t>(scene.skins.size());
    }
    scene.files.insert(scene.files.end(), own.files.begin(), own.files.end());
    const auto first_texture = static_cast<uint32_t>(scene.textures.size());
    scene.textures.insert(scene.textures.end(), own.textures.begin(), own.textures.end());
    for (const Mesh& mesh : own.meshes) {
        Material material = own.materials[mesh.material];
        if (material.texture) *material.texture += first_texture;
        add_mesh(scene, mesh, material);
    }
    // The copies' poses come from pose_copy(), so the scene's skins need no joints.
    scene.skins.resize(scene.skins.size() + own.skins.size());
}

void Model::add_copy(Scene& scene) const {
    for (const Instance& instance : instances_)
        scene.instances[add_instance(scene, instance.mesh)].skin = instance.skin;
}

void Model::pose_copy(Pose& pose, const glm::dmat4& world_from_model, double seconds) const {
    const double step = glm::mod(glm::round(seconds * kPosesPerSecond), static_cast<double>(cycle_.size()));
    for (const InstancePose& instance : cycle_[static_cast<size_t>(step)])
        pose.instances.push_back({world_from_model * instance.world_from_object, instance.deformation});
}

Scene generated_statue() {
    Mesh mesh = sphere_mesh(1, 652);
    for (glm::vec3& position : mesh.positions) {
        const float flutes = 0.04F * glm::sin(12 * glm::atan(position.z, position.x) + 9 * position.y);
        const float waist = 0.35F + 0.1F * glm::sin(7 * position.y) + flutes;
        position *= glm::vec3(waist, 1, waist);
    }
    mesh.normals.clear();
    Scene scene;
    add_instance(scene, add_mesh(scene, std::move(mesh), {.base_color = glm::vec3(0.7F)}));
    return scene;
}

Scene generated_walker() {
    Mesh mesh = sphere_mesh(1, 68);
    MorphTarget& lean = mesh.morph_targets.emplace_back();
    for (glm::vec3& position : mesh.positions) {
        position *= glm::vec3(0.25F, 1, 0.2F);
        lean.position_offsets.emplace_back(0.1F * (position.y + 1) * (position.y + 1), 0, 0);
    }
    Scene scene;
    add_instance(scene, add_mesh(scene, std::move(mesh), {.base_color = {0.2F, 0.35F, 0.7F}}), {.morph_weights = {0}});
    scene.channels.push_back(
        {.property = Channel::Property::morph_weights, .times = {0, 0.5, 1}, .values = {-1, 1, -1}});
    return scene;
}

} // namespace gnomon::tools
