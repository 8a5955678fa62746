#include "scene/gltf/mesh.h"

#include "scene/gltf/draco.h"
#include "scene/gltf/sizes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gnomon::tools::gltf {
namespace {

AccessorsByName accessors_in(Document& document, Value attributes) {
    AccessorsByName accessors;
    for (const std::string_view name : attributes.names()) accessors[name] = accessor_at(document, attributes[name]);
    return accessors;
}

Primitive locate_primitive(Document& document, Value source, int mode, Limits& limits) {
    Primitive primitive{.mode = mode, .attributes = accessors_in(document, source["attributes"])};
    if (source["indices"].integer() != kAbsent) primitive.indices = accessor_at(document, source["indices"]);
    if (const Value compression = draco_compression(source)) {
        const size_t triangles = decompress_draco(document, compression, primitive, limits);
        tally_primitive(source, primitive.attributes.at("POSITION").elements.count, triangles, limits);
    }
    return primitive;
}

// Reads a primitive's or a morph target's attributes; one that is absent comes back empty.
struct Attributes {
    const AccessorsByName& accessors;
    size_t vertex_count;

    template <int N>
    std::vector<glm::vec<N, float>> read(std::string_view name, NonFinite non_finite) const {
        const auto found = accessors.find(name);
        if (found == accessors.end()) return {};
        auto values = read_vectors<N>(found->second, non_finite);
        if (values.size() != vertex_count)
            refuse("{} has {} elements for {} vertices", name, values.size(), vertex_count);
        return values;
    }
};

std::vector<uint32_t> read_triangles(const Primitive& primitive, size_t vertex_count) {
    std::vector<uint32_t> order;
    if (primitive.indices) {
        order = read_integers(*primitive.indices, 1);
    } else {
        order.resize(vertex_count);
        std::iota(order.begin(), order.end(), 0);
    }
    for (const uint32_t index : order)
        if (index >= vertex_count) refuse("vertex index {} is out of range: the primitive has {}", index, vertex_count);

    if (primitive.mode == kTriangles) {
        order.resize(order.size() / 3 * 3);
        return order;
    }
    std::vector<uint32_t> triangles;
    for (size_t i = 0; i + 2 < order.size(); ++i) {
        if (primitive.mode == kTriangleFan)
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

void read_colors(const Attributes& attributes, const Material& material, Mesh& mesh) {
    const auto found = attributes.accessors.find("COLOR_0");
    if (found == attributes.accessors.end() || found->second.elements.components != 4) {
        mesh.colors = attributes.read<3>("COLOR_0", NonFinite::zero);
        return;
    }
    const std::vector<glm::vec4> colors = attributes.read<4>("COLOR_0", NonFinite::zero);
    mesh.colors = {colors.begin(), colors.end()};
    if (!material.alpha_cutoff && !material.blended) return;
    if (std::all_of(colors.begin(), colors.end(), [](glm::vec4 color) { return color.a >= 1; })) return;
    for (const glm::vec4& color : colors) mesh.alphas.push_back(glm::clamp(color.a, 0.0f, 1.0f));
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

std::optional<Mesh> read_primitive(Document& document, Value source, MaterialReader& materials, Limits& limits,
                                   Scene& scene) {
    const int mode = source["mode"].integer(kTriangles);
    if (mode < kPoints || mode > kTriangleFan) refuse("primitive mode {} is out of range", mode);
    if (mode < kTriangles) {
        warn(scene.warnings, "points and lines are left out");
        return std::nullopt;
    }
    if (!source["attributes"]["POSITION"]) {
        warn(scene.warnings, "a primitive with no positions is left out");
        return std::nullopt;
    }

    const Primitive primitive = locate_primitive(document, source, mode, limits);
    const MaterialUse& use = materials.use(source["material"].integer());
    Mesh mesh{.positions = read_vectors<3>(primitive.attributes.at("POSITION")), .material = use.material};
    mesh.indices = read_triangles(primitive, mesh.positions.size());
    if (use.invisible || mesh.indices.empty()) return std::nullopt;

    const Attributes attributes{primitive.attributes, mesh.positions.size()};
    mesh.normals = read_normals(attributes);
    read_colors(attributes, scene.materials[use.material], mesh);
    if (scene.materials[use.material].texture) mesh.uvs = read_uvs(attributes, use, scene);
    read_joints(attributes, mesh);
    if (primitive.attributes.contains("JOINTS_1"))
        warn(scene.warnings, "only the first four joints of each vertex are used");
    for (const Value& target : source["targets"].list())
        mesh.morph_targets.push_back(
            read_morph_target({accessors_in(document, target), mesh.positions.size()}, !mesh.normals.empty()));
    return mesh;
}

} // namespace

std::vector<uint32_t> read_primitives(Document& document, int mesh, MaterialReader& materials, Limits& limits,
                                      Scene& scene) {
    std::vector<uint32_t> added;
    for (const Value& primitive : document["meshes"].at(mesh, "mesh")["primitives"].list()) {
        if (std::optional<Mesh> triangles = read_primitive(document, primitive, materials, limits, scene)) {
            added.push_back(static_cast<uint32_t>(scene.meshes.size()));
            scene.meshes.push_back(std::move(*triangles));
        }
    }
    return added;
}

} // namespace gnomon::tools::gltf
