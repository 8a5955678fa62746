#include "scene/gltf/mesh.h"

#include "scene/gltf/accessor.h"

#include <cmath>
#include <numeric>

namespace gnomon::tools::gltf {
namespace {

// Reads a primitive's or a morph target's attributes; one that is absent comes back empty.
struct Attributes {
    const tinygltf::Model& model;
    const std::map<std::string, int>& accessors;
    size_t vertex_count;

    template <int N>
    std::vector<glm::vec<N, float>> read(const std::string& name, NonFinite non_finite) const {
        const auto found = accessors.find(name);
        if (found == accessors.end()) return {};
        auto values = read_vectors<N>(model, found->second, non_finite);
        if (values.size() != vertex_count)
            refuse("{} has {} elements for {} vertices", name, values.size(), vertex_count);
        return values;
    }
};

std::vector<uint32_t> read_triangles(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                     size_t vertex_count) {
    std::vector<uint32_t> order;
    if (primitive.indices == kAbsent) {
        order.resize(vertex_count);
        std::iota(order.begin(), order.end(), 0);
    } else {
        order = read_integers(model, primitive.indices, 1);
    }
    for (const uint32_t index : order)
        if (index >= vertex_count) refuse("vertex index {} is out of range: the primitive has {}", index, vertex_count);

    if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
        order.resize(order.size() / 3 * 3);
        return order;
    }
    std::vector<uint32_t> triangles;
    for (size_t i = 0; i + 2 < order.size(); ++i) {
        if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN)
            triangles.insert(triangles.end(), {order[i + 1], order[i + 2], order[0]});
        else
            triangles.insert(triangles.end(), {order[i], order[i + 1 + i % 2], order[i + 2 - i % 2]});
    }
    return triangles;
}

std::vector<glm::vec3> read_normals(const Attributes& attributes) {
    std::vector<glm::vec3> normals = attributes.read<3>("NORMAL", NonFinite::zero);
    for (glm::vec3& normal : normals) normal = glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3(0, 1, 0);
    return normals;
}

std::vector<glm::vec3> read_colors(const Attributes& attributes) {
    const auto found = attributes.accessors.find("COLOR_0");
    if (found == attributes.accessors.end()) return {};
    if (element(attributes.model.accessors, found->second, "accessor").type != TINYGLTF_TYPE_VEC4)
        return attributes.read<3>("COLOR_0", NonFinite::zero);
    const std::vector<glm::vec4> with_alpha = attributes.read<4>("COLOR_0", NonFinite::zero);
    return {with_alpha.begin(), with_alpha.end()};
}

std::vector<glm::vec2> read_uvs(const Attributes& attributes, const MaterialUse& use, Scene& scene) {
    std::vector<glm::vec2> uvs = attributes.read<2>(fmt::format("TEXCOORD_{}", use.uv_set), NonFinite::zero);
    if (uvs.empty()) warn(scene.warnings, "a textured primitive has no texture coordinates");
    uvs.resize(attributes.vertex_count, glm::vec2(0));
    for (glm::vec2& uv : uvs) {
        uv = use.texture_from_uv * glm::vec3(uv, 1);
        if (!std::isfinite(uv.x + uv.y)) refuse("a texture coordinate is not finite");
    }
    return uvs;
}

void read_joints(const Attributes& attributes, Mesh& mesh) {
    if (!attributes.accessors.contains("JOINTS_0") || !attributes.accessors.contains("WEIGHTS_0")) return;
    const std::vector<glm::vec4> joints = attributes.read<4>("JOINTS_0", NonFinite::refuse);
    mesh.joint_weights = attributes.read<4>("WEIGHTS_0", NonFinite::refuse);
    for (size_t vertex = 0; vertex < joints.size(); ++vertex) {
        glm::vec4& weights = mesh.joint_weights[vertex];
        weights = glm::max(weights, 0.0f);
        const float sum = weights.x + weights.y + weights.z + weights.w;
        weights = sum > 0 ? weights / sum : glm::vec4(1, 0, 0, 0);
        // Exporters leave any number in a slot that has no weight.
        const glm::vec4 used = joints[vertex] * glm::sign(weights);
        if (used != glm::clamp(used, 0.0f, float{UINT16_MAX})) refuse("a joint index is out of range");
        mesh.joints.emplace_back(used);
    }
}

MorphTarget read_morph_target(const Attributes& attributes, bool with_normals) {
    MorphTarget target{.position_offsets = attributes.read<3>("POSITION", NonFinite::refuse)};
    target.position_offsets.resize(attributes.vertex_count, glm::vec3(0));
    if (with_normals) target.normal_offsets = attributes.read<3>("NORMAL", NonFinite::zero);
    return target;
}

std::optional<Mesh> read_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                                   MaterialReader& materials, Scene& scene) {
    if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
        refuse("primitive mode {} is out of range", primitive.mode);
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES) {
        warn(scene.warnings, "points and lines are left out");
        return std::nullopt;
    }
    if (!primitive.attributes.contains("POSITION")) {
        warn(scene.warnings, "a primitive with no positions is left out");
        return std::nullopt;
    }

    const MaterialUse& use = materials.use(primitive.material);
    Mesh mesh{.positions = read_vectors<3>(model, primitive.attributes.at("POSITION")), .material = use.material};
    mesh.indices = read_triangles(model, primitive, mesh.positions.size());
    if (use.invisible || mesh.indices.empty()) return std::nullopt;

    const Attributes attributes{model, primitive.attributes, mesh.positions.size()};
    mesh.normals = read_normals(attributes);
    mesh.colors = read_colors(attributes);
    if (scene.materials[use.material].texture) mesh.uvs = read_uvs(attributes, use, scene);
    read_joints(attributes, mesh);
    if (primitive.attributes.contains("JOINTS_1"))
        warn(scene.warnings, "only the first four joints of each vertex are used");
    for (const std::map<std::string, int>& target : primitive.targets)
        mesh.morph_targets.push_back(read_morph_target({model, target, mesh.positions.size()}, !mesh.normals.empty()));
    return mesh;
}

} // namespace

std::vector<uint32_t> read_primitives(const tinygltf::Model& model, int mesh, MaterialReader& materials, Scene& scene) {
    std::vector<uint32_t> added;
    for (const tinygltf::Primitive& primitive : element(model.meshes, mesh, "mesh").primitives) {
        if (std::optional<Mesh> triangles = read_primitive(model, primitive, materials, scene)) {
            added.push_back(static_cast<uint32_t>(scene.meshes.size()));
            scene.meshes.push_back(std::move(*triangles));
        }
    }
    return added;
}

} // namespace gnomon::tools::gltf
