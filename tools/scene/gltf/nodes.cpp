#include "scene/gltf/nodes.h"

#include "scene/gltf/accessor.h"
#include "scene/gltf/animation.h"
#include "scene/gltf/attachments.h"
#include "scene/gltf/mesh.h"
#include "scene/gltf/sizes.h"
#include "scene/reading/instances.h"
#include "scene/shapes.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace gnomon::tools::gltf {
namespace {

glm::dquat unit_quaternion(glm::dvec4 xyzw) {
    return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

Node read_node(const Document& document, int index) {
    const Value source = document["nodes"].at(index, "node");
    std::vector<double> numbers;
    const auto given = [&](const char* name, size_t count) {
        numbers = source[name].numbers();
        if (!numbers.empty() && (numbers.size() != count || !std::all_of(numbers.begin(), numbers.end(), fits_float)))
            refuse("node {} has a malformed transform", index);
        return !numbers.empty();
    };
    Node node{.visible = source.extension("KHR_node_visibility")["visible"].flag(true)};
    if (given("matrix", 16)) node.matrix = glm::make_mat4(numbers.data());
    if (given("translation", 3)) node.translation = glm::make_vec3(numbers.data());
    if (given("rotation", 4)) node.rotation = unit_quaternion(glm::make_vec4(numbers.data()));
    if (given("scale", 3)) node.scale = glm::make_vec3(numbers.data());
    if (const int mesh = source["mesh"].integer(); mesh != kAbsent) {
        const Value owner = source["weights"].size() > 0 ? source : document["meshes"].at(mesh, "mesh");
        const std::vector<double> weights = owner["weights"].numbers();
        if (!std::all_of(weights.begin(), weights.end(), fits_float))
            refuse("node {} has a morph weight out of range", index);
        node.morph_weights.assign(weights.begin(), weights.end());
    }
    return node;
}

// Adds every node, since a skin's joints may lie outside the default scene. Returns where each one went.
std::vector<uint32_t> read_nodes(const Document& document, Scene& scene) {
    const std::vector<Value> nodes = document["nodes"].list();
    std::vector<int> parents(nodes.size(), kAbsent);
    const auto count = static_cast<int>(nodes.size());
    for (int node = 0; node < count; ++node) {
        for (const Value& child : nodes[node]["children"].list()) {
            int& parent = element(parents, child.integer(), "node");
            if (parent != kAbsent) refuse("node {} has two parents or is in a cycle", child.integer());
            parent = node;
        }
    }

    std::vector<int> order;
    for (int node = 0; node < count; ++node)
        if (parents[node] == kAbsent) order.push_back(node);
    std::vector<uint32_t> scene_nodes(nodes.size());
    for (size_t next = 0; next < order.size(); ++next) {
        const int index = order[next];
        Node node = read_node(document, index);
        if (parents[index] != kAbsent) node.parent = scene_nodes[parents[index]];
        scene_nodes[index] = add_node(scene, node);
        for (const Value& child : nodes[index]["children"].list()) order.push_back(child.integer());
    }
    if (order.size() != nodes.size()) refuse("the nodes form a cycle");
    return scene_nodes;
}

// Gives each node its parent's mark too. Marks are by the scene's node index.
std::vector<bool> with_descendants(std::vector<bool> marks, const Scene& scene) {
    for (size_t node = 0; node < marks.size(); ++node)
        if (const auto parent = scene.nodes[node].parent; parent && marks[*parent]) marks[node] = true;
    return marks;
}

// A file with no scenes shows everything.
std::vector<bool> nodes_in_scene(const Document& document, const std::vector<uint32_t>& scene_nodes,
                                 const Scene& scene) {
    const int chosen = document["scene"].integer();
    const bool everything = document["scenes"].size() == 0 && chosen == kAbsent;
    std::vector<bool> roots(scene.nodes.size(), everything);
    if (everything) return roots;
    for (const Value& root : document["scenes"].at(chosen == kAbsent ? 0 : chosen, "scene")["nodes"].list())
        roots[element(scene_nodes, root.integer(), "node")] = true;
    return with_descendants(std::move(roots), scene);
}

std::vector<bool> nodes_never_visible(const Scene& scene) {
    std::vector<bool> hidden(scene.nodes.size());
    for (size_t node = 0; node < hidden.size(); ++node) hidden[node] = !scene.nodes[node].visible;
    for (const Channel& channel : scene.channels)
        if (channel.property == Channel::Property::visibility) hidden[channel.node] = false;
    return with_descendants(std::move(hidden), scene);
}

// The nodes that show a mesh: the file's own, or a new child of it for each entry of EXT_mesh_gpu_instancing.
std::vector<uint32_t> add_placements(Document& document, Value source, uint32_t node, Limits& limits, Scene& scene) {
    const Value attributes = source.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::vector<glm::vec3> translations, scales;
    std::vector<glm::vec4> rotations;
    if (const Value index = attributes["TRANSLATION"]) translations = read_vectors<3>(accessor_at(document, index));
    if (const Value index = attributes["ROTATION"]) rotations = read_vectors<4>(accessor_at(document, index));
    if (const Value index = attributes["SCALE"]) scales = read_vectors<3>(accessor_at(document, index));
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

} // namespace

Scene read_scene(Document& document, AlphaHandling alpha, Limits& limits) {
    tally_declared_sizes(document, limits);

    Scene scene;
    const std::vector<uint32_t> scene_nodes = read_nodes(document, scene);
    scene.skins = read_skins(document, scene_nodes);
    scene.channels = read_channels(document, scene_nodes, scene.warnings);
    const std::vector<bool> in_scene = nodes_in_scene(document, scene_nodes, scene),
                            hidden = nodes_never_visible(scene);

    MaterialReader materials(document, alpha, limits, scene);
    std::vector<std::optional<std::vector<uint32_t>>> primitives(document["meshes"].size());
    const std::vector<Value> sources = document["nodes"].list();
    for (size_t index = 0; index < sources.size(); ++index) {
        const Value source = sources[index];
        const uint32_t node = scene_nodes[index];
        if (!in_scene[node]) continue;
        if (const int camera = source["camera"].integer(); camera != kAbsent)
            scene.cameras.push_back({node, read_lens(document, camera)});
        if (hidden[node]) continue;
        if (const int light = source.extension("KHR_lights_punctual")["light"].integer(); light != kAbsent) {
            limits.lights.add(1);
            scene.lights.push_back(read_light(document, light, node));
        }
        if (const int index_of_mesh = source["mesh"].integer(); index_of_mesh != kAbsent) {
            auto& meshes = primitives[index_of_mesh];
            if (!meshes) meshes = read_primitives(document, index_of_mesh, materials, limits, scene);
            const std::vector<uint32_t> placements = add_placements(document, source, node, limits, scene);
            for (const uint32_t mesh : *meshes)
                add_instances(scene, mesh, placements, skin_for(scene, scene.meshes[mesh], source["skin"].integer()),
                              limits);
        }
    }
    check_world_transforms(scene);
    return scene;
}

} // namespace gnomon::tools::gltf
