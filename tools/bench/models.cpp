#include "bench/models.h"

#include "scene/shapes.h"

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tools {

Model::Model(Scene& scene, Scene own, double height)
    : own_(std::move(own)),
      first_mesh_(static_cast<uint32_t>(scene.meshes.size())),
      first_skin_(static_cast<uint32_t>(scene.skins.size())) {
    const Bounds box = world_bounds(own_, pose_at(own_, 0));
    const glm::dvec3 foot((box.low.x + box.high.x) / 2, box.low.y, (box.low.z + box.high.z) / 2);
    model_from_file_ = glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(height / (box.high.y - box.low.y))), -foot);

    const auto first_texture = static_cast<uint32_t>(scene.textures.size());
    scene.textures.insert(scene.textures.end(), own_.textures.begin(), own_.textures.end());
    for (const Mesh& mesh : own_.meshes) {
        Material material = own_.materials[mesh.material];
        if (material.texture) *material.texture += first_texture;
        add_mesh(scene, mesh, material);
    }
    // The copies' poses come from pose_copy(), so the scene's skins need no joints.
    scene.skins.resize(scene.skins.size() + own_.skins.size());
}

void Model::add_copy(Scene& scene) const {
    for (const Instance& instance : own_.instances) {
        Instance& added = scene.instances[add_instance(scene, first_mesh_ + instance.mesh)];
        if (instance.skin) added.skin = first_skin_ + *instance.skin;
    }
}

void Model::pose_copy(Pose& pose, const glm::dmat4& world_from_model, double seconds) const {
    const double period = duration(own_);
    for (InstancePose& instance : pose_at(own_, period > 0 ? glm::mod(seconds, period) : 0).instances) {
        pose.instances.push_back(
            {world_from_model * model_from_file_ * instance.world_from_object, std::move(instance.deformation)});
    }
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
