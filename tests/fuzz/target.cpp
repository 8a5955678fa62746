#include "target.h"

#include "model.h"
#include "scene/gltf/nodes.h"
#include "scene/pose.h"

namespace gnomon::tools::fuzz {
namespace {

void check_mesh(const Scene& scene, const Mesh& mesh) {
    const size_t vertices = mesh.positions.size();
    require(!mesh.indices.empty() && mesh.indices.size() % 3 == 0, "a mesh has whole triangles");
    for (const uint32_t index : mesh.indices) require(index < vertices, "indices are in range");
    for (const size_t size :
         {mesh.normals.size(), mesh.colors.size(), mesh.alphas.size(), mesh.joints.size(), mesh.joint_weights.size()})
        require(size == 0 || size == vertices, "an attribute has one element a vertex, or none");
    for (const MorphTarget& target : mesh.morph_targets)
        require(target.position_offsets.size() == vertices, "a morph target moves every vertex");
    require(mesh.material < scene.materials.size(), "materials are in range");
    build_clusters_of(mesh);
}

template <typename Matrix>
void require_finite(const Matrix& matrix) {
    for (int column = 0; column < 4; ++column)
        require(!glm::any(glm::isnan(matrix[column]) || glm::isinf(matrix[column])), "a pose is finite");
}

void check_pose(const Scene& scene, double seconds) {
    const Pose pose = pose_at(scene, seconds);
    require(pose.instances.size() == animated_instances(scene).size(), "every instance has a pose");
    for (const InstancePose& instance : pose.instances) require_finite(instance.world_from_object);
    for (const Camera& camera : pose.cameras) require_finite(camera.world_from_view);
    world_bounds(scene, pose);
}

} // namespace

void require(bool condition, const char* promise) {
    if (!condition) throw std::logic_error(promise);
}

Outcome load_and_pose(Choices& choices) {
    const double share = choices.below(256) / 200.0;
    Scene scene;
    try {
        reading::Limits limits;
        gltf::Document document(choose_model(choices), {}, limits);
        scene = gltf::read_scene(document, AlphaHandling::as_authored, limits);
    } catch (const std::runtime_error&) {
        return Outcome::refused;
    }
    for (const Mesh& mesh : scene.meshes) check_mesh(scene, mesh);
    for (const double seconds : {0.0, share * duration(scene)}) check_pose(scene, seconds);
    return Outcome::accepted;
}

} // namespace gnomon::tools::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    using namespace gnomon::tools::fuzz;
    Choices choices({bytes, size});
    (choices.flip() ? build_clusters : load_and_pose)(choices);
    return 0;
}
