#include "scene/reading/instances.h"

#include "scene/pose.h"
#include "scene/reading/materials.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace gnomon::tools::reading {

void add_instances(Scene& scene, uint32_t mesh, std::span<const uint32_t> nodes, std::optional<uint32_t> skin,
                   Limits& limits) {
    const Mesh& placed = scene.meshes[mesh];
    limits.instances.add(nodes.size());
    limits.placed_triangles.add(placed.indices.size() / 3, nodes.size());
    limits.pose_values.add(placed.morph_targets.size(), nodes.size());
    if (skin) limits.pose_values.add(scene.skins[*skin].joint_nodes.size(), nodes.size());
    if (deforms(scene, {.mesh = mesh, .skin = skin}))
        limits.deformed_vertices.add(placed.positions.size(), nodes.size());

    std::vector<Instance>& list = is_faint(scene.materials[placed.material]) ? scene.faint_instances : scene.instances;
    for (const uint32_t node : nodes) list.push_back({mesh, node, skin});
}

void check_world_transforms(const Scene& scene) {
    const Pose pose = pose_at(scene, 0);
    const auto check = [](const auto& matrix) {
        if (!std::all_of(glm::value_ptr(matrix), glm::value_ptr(matrix) + 16, fits_float))
            refuse("a node's world transform is not finite");
    };
    for (const Camera& camera : pose.cameras) check(camera.world_from_view);
    for (const Light& light : pose.lights) check(glm::dmat4(glm::dmat2x3(light.toward, light.position)));
    for (const std::vector<InstancePose>* instances : {&pose.instances, &pose.faint_instances}) {
        for (const InstancePose& instance : *instances) {
            check(instance.world_from_object);
            for (const glm::mat4& joint : instance.deformation.joint_matrices) check(joint);
        }
    }
}

} // namespace gnomon::tools::reading
