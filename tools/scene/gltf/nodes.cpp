#include "scene/gltf/nodes.h"

#include "scene/gltf/accessor.h"
#include "scene/gltf/animation.h"
#include "scene/gltf/draco.h"
#include "scene/gltf/mesh.h"
#include "scene/gltf/meshopt.h"
#include "scene/gltf/sizes.h"
#include "scene/pose.h"
#include "scene/reading/materials.h"
#include "scene/shapes.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace gnomon::tools::gltf {
namespace {

bool fits_float(double number) {
    return glm::abs(number) <= std::numeric_limits<float>::max();
}

glm::dquat unit_quaternion(glm::dvec4 xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

Node read_node(const tinygltf::Model& model, int index) {
    const tinygltf::Node& source = model.nodes[index];
    const auto given = [&](const std::vector<double>& numbers, size_t count) {
        if (!numbers.empty() && (numbers.size() != count || !std::all_of(numbers.begin(), numbers.end(), fits_float)))
            refuse("node {} has a malformed transform", index);
        return !numbers.empty();
    };
    Node node;
    if (given(source.translation, 3)) node.translation = glm::make_vec3(source.translation.data());
    if (given(source.rotation, 4)) node.rotation = unit_quaternion(glm::make_vec4(source.rotation.data()));
    if (given(source.scale, 3)) node.scale = glm::make_vec3(source.scale.data());
    if (given(source.matrix, 16)) node.matrix = glm::make_mat4(source.matrix.data());
    if (source.mesh != kAbsent) {
        const std::vector<double>& defaults = element(model.meshes, source.mesh, "mesh").weights;
        const std::vector<double>& weights = source.weights.empty() ? defaults : source.weights;
        if (!std::all_of(weights.begin(), weights.end(), fits_float))
            refuse("node {} has a morph weight out of range", index);
        node.morph_weights.assign(weights.begin(), weights.end());
    }
    return node;
}

// Adds every node, since a skin's joints may lie outside the default scene. Returns where each one went.
std::vector<uint32_t> read_nodes(const tinygltf::Model& model, Scene& scene) {
    std::vector<int> parents(model.nodes.size(), kAbsent);
    const auto count = static_cast<int>(model.nodes.size());
    for (int node = 0; node < count; ++node) {
        for (const int child : model.nodes[node].children) {
            if (element(parents, child, "node") != kAbsent) refuse("node {} has two parents or is in a cycle", child);
            parents[child] = node;
        }
    }

    std::vector<int> order;
    for (int node = 0; node < count; ++node)
        if (parents[node] == kAbsent) order.push_back(node);
    std::vector<uint32_t> scene_nodes(model.nodes.size());
    for (size_t next = 0; next < order.size(); ++next) {
        const int index = order[next];
        Node node = read_node(model, index);
        if (parents[index] != kAbsent) node.parent = scene_nodes[parents[index]];
        scene_nodes[index] = add_node(scene, node);
        order.insert(order.end(), model.nodes[index].children.begin(), model.nodes[index].children.end());
    }
    if (order.size() != model.nodes.size()) refuse("the nodes form a cycle");
    return scene_nodes;
}

// By the scene's node index. A file with no scenes shows everything.
std::vector<bool> nodes_shown(const tinygltf::Model& model, const std::vector<uint32_t>& scene_nodes,
                              const Scene& scene) {
    const bool everything = model.scenes.empty() && model.defaultScene == kAbsent;
    std::vector<bool> shown(scene.nodes.size(), everything);
    if (everything) return shown;
    for (const int root : element(model.scenes, model.defaultScene == kAbsent ? 0 : model.defaultScene, "scene").nodes)
        shown[element(scene_nodes, root, "node")] = true;
    for (size_t node = 0; node < shown.size(); ++node)
        if (const auto parent = scene.nodes[node].parent; parent && shown[*parent]) shown[node] = true;
    return shown;
}

Lens read_lens(const tinygltf::Model& model, int index) {
    const tinygltf::Camera& camera = element(model.cameras, index, "camera");
    if (camera.type == "orthographic") {
        const double height = 2 * glm::abs(camera.orthographic.ymag);
        if (height == 0 || !fits_float(height)) refuse("camera {} has a height out of range", index);
        return {.ortho_height = height};
    }
    if (camera.perspective.yfov <= 0 || camera.perspective.yfov >= glm::pi<double>())
        refuse("camera {} has a field of view out of range", index);
    return {.fov_y = camera.perspective.yfov};
}

LightNode read_light(const tinygltf::Model& model, int index, uint32_t node) {
    const tinygltf::Light& source = element(model.lights, index, "light");
    const auto amount = [&](double number, const char* name) {
        if (number < 0 || !fits_float(number)) refuse("the {} of light {} is out of range", name, index);
        return number;
    };
    LightNode light{.node = node, .intensity = static_cast<float>(amount(source.intensity, "intensity"))};
    if (source.color.size() == 3)
        light.color = {amount(source.color[0], "color"), amount(source.color[1], "color"),
                       amount(source.color[2], "color")};
    if (source.type == "directional") return light;

    light.type = LightType::point;
    light.range = amount(source.range, "range");
    if (source.type == "point") return light;

    if (source.type != "spot") refuse("light {} is neither directional, point nor spot", index);
    if (source.spot.outerConeAngle <= 0) refuse("the outerConeAngle of light {} is out of range", index);
    light.type = LightType::spot;
    light.half_angle = std::min(source.spot.outerConeAngle, glm::pi<double>());
    light.inner_angle = std::clamp(source.spot.innerConeAngle, 0.0, light.half_angle);
    return light;
}

// The nodes that show a mesh: the file's own, or a new child of it for each entry of EXT_mesh_gpu_instancing.
std::vector<uint32_t> add_placements(const tinygltf::Model& model, const tinygltf::Node& source, uint32_t node,
                                     Limits& limits, Scene& scene) {
    const tinygltf::Value& attributes = member(extension(source.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    std::vector<glm::vec3> translations, scales;
    std::vector<glm::vec4> rotations;
    if (attributes.Has("TRANSLATION")) translations = read_vectors<3>(model, index_of(attributes.Get("TRANSLATION")));
    if (attributes.Has("ROTATION")) rotations = read_vectors<4>(model, index_of(attributes.Get("ROTATION")));
    if (attributes.Has("SCALE")) scales = read_vectors<3>(model, index_of(attributes.Get("SCALE")));
    const size_t count = std::max({translations.size(), rotations.size(), scales.size()});
    if (count == 0) return {node};
    limits.nodes.add(count);
    limits.pose_values.add(scene.nodes[node].morph_weights.size(), count);
    for (const size_t size : {translations.size(), rotations.size(), scales.size()})
        if (size != 0 && size != count) refuse("the attributes of EXT_mesh_gpu_instancing differ in length");

    std::vector<uint32_t> placements;
    Node child{.parent = node, .morph_weights = scene.nodes[node].morph_weights};
    for (size_t i = 0; i < count; ++i) {
        if (!translations.empty()) child.translation = translations[i];
        if (!rotations.empty()) child.rotation = unit_quaternion(rotations[i]);
        if (!scales.empty()) child.scale = scales[i];
        placements.push_back(add_node(scene, child));
    }
    return placements;
}

std::optional<uint32_t> skin_for(const Scene& scene, const Mesh& mesh, int skin) {
    if (skin == kAbsent) return std::nullopt;
    const size_t joint_count = element(scene.skins, skin, "skin").joint_nodes.size();
    for (const glm::u16vec4& joints : mesh.joints)
        if (const uint16_t joint = std::max({joints.x, joints.y, joints.z, joints.w}); joint >= joint_count)
            refuse("joint {} is out of range: skin {} has {}", joint, skin, joint_count);
    return mesh.joints.empty() ? std::nullopt : std::optional<uint32_t>(skin);
}

void add_instances(Scene& scene, uint32_t mesh_index, const std::vector<uint32_t>& nodes, int skin, Limits& limits) {
    const Mesh& mesh = scene.meshes[mesh_index];
    const Instance instance{.mesh = mesh_index, .skin = skin_for(scene, mesh, skin)};
    limits.instances.add(nodes.size());
    limits.placed_triangles.add(mesh.indices.size() / 3, nodes.size());
    limits.pose_values.add(mesh.morph_targets.size(), nodes.size());
    if (instance.skin) limits.pose_values.add(scene.skins[*instance.skin].joint_nodes.size(), nodes.size());
    if (deforms(scene, instance)) limits.deformed_vertices.add(mesh.positions.size(), nodes.size());

    std::vector<Instance>& list = is_faint(scene.materials[mesh.material]) ? scene.faint_instances : scene.instances;
    for (const uint32_t node : nodes) list.push_back({mesh_index, node, instance.skin});
}

// Transforms that are each finite can still overflow when multiplied.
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

} // namespace

Scene read_scene(tinygltf::Model model, const std::filesystem::path& folder, AlphaHandling alpha, Limits& limits) {
    decompress_meshopt(model, limits);
    decompress_draco(model, limits);
    tally_declared_sizes(model, limits);

    Scene scene;
    const std::vector<uint32_t> scene_nodes = read_nodes(model, scene);
    const std::vector<bool> shown = nodes_shown(model, scene_nodes, scene);
    scene.skins = read_skins(model, scene_nodes);
    scene.channels = read_channels(model, scene_nodes);

    MaterialReader materials(model, folder, alpha, limits, scene);
    std::vector<std::optional<std::vector<uint32_t>>> primitives(model.meshes.size());
    for (size_t index = 0; index < model.nodes.size(); ++index) {
        const tinygltf::Node& source = model.nodes[index];
        const uint32_t node = scene_nodes[index];
        if (!shown[node]) continue;
        if (source.camera != kAbsent) scene.cameras.push_back({node, read_lens(model, source.camera)});
        if (const int light = index_of(member(extension(source.extensions, "KHR_lights_punctual"), "light"));
            light != kAbsent) {
            limits.lights.add(1);
            scene.lights.push_back(read_light(model, light, node));
        }
        if (source.mesh != kAbsent) {
            auto& meshes = primitives[source.mesh];
            if (!meshes) meshes = read_primitives(model, source.mesh, materials, scene);
            const std::vector<uint32_t> placements = add_placements(model, source, node, limits, scene);
            for (const uint32_t mesh : *meshes) add_instances(scene, mesh, placements, source.skin, limits);
        }
    }
    check_world_transforms(scene);
    return scene;
}

} // namespace gnomon::tools::gltf
