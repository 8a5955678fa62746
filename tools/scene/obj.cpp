#include "scene/obj.h"

#include "scene/obj/material.h"
#include "scene/reading/materials.h"
#include "scene/shapes.h"

#include <meshoptimizer.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace gnomon::tools {
namespace obj {
namespace {

using Corner = tinyobj::index_t;

// tinyobjloader's index for what the file does not give.
constexpr int kAbsent = -1;

// Numbers that only colour a surface may be anything; positions were checked as text.
template <int N>
glm::vec<N, float> vector_at(const std::vector<float>& numbers, int index, const char* kind) {
    const size_t count = numbers.size() / N;
    if (index < 0 || static_cast<size_t>(index) >= count)
        refuse("{} index {} is out of range: the file has {}", kind, int64_t{index} + 1, count);
    glm::vec<N, float> vector;
    for (int i = 0; i < N; ++i) {
        const float number = numbers[static_cast<size_t>(index) * N + i];
        vector[i] = std::isfinite(number) ? number : 0;
    }
    return vector;
}

std::map<int, std::vector<Corner>> corners_by_material(const tinyobj::ObjReader& document, Scene& scene) {
    std::map<int, std::vector<Corner>> groups;
    for (const tinyobj::shape_t& shape : document.GetShapes()) {
        if (!shape.lines.indices.empty() || !shape.points.indices.empty())
            warn(scene.warnings, "points and lines are left out");
        for (size_t corner = 0; corner < shape.mesh.indices.size(); ++corner)
            groups[shape.mesh.material_ids[corner / 3]].push_back(shape.mesh.indices[corner]);
    }
    return groups;
}

// Leaves each distinct corner once, and returns where each one went.
std::vector<uint32_t> merge_equal(std::vector<Corner>& corners) {
    std::vector<uint32_t> indices(corners.size());
    const size_t count = meshopt_generateVertexRemap(indices.data(), nullptr, corners.size(), corners.data(),
                                                     corners.size(), sizeof(Corner));
    meshopt_remapVertexBuffer(corners.data(), corners.data(), corners.size(), sizeof(Corner), indices.data());
    corners.resize(count);
    return indices;
}

glm::vec2 uv_of(const tinyobj::attrib_t& data, const Corner& corner, const tinyobj::texture_option_t& options) {
    if (corner.texcoord_index == kAbsent) return glm::vec2(0);
    const glm::vec2 uv = vector_at<2>(data.texcoords, corner.texcoord_index, "texture coordinate") *
                             glm::vec2(options.scale[0], options.scale[1]) +
                         glm::vec2(options.origin_offset[0], options.origin_offset[1]);
    if (!std::isfinite(uv.x + uv.y)) refuse("a texture coordinate is not finite");
    // OBJ counts v from the bottom of the picture.
    return {uv.x, 1 - uv.y};
}

// `texture` is null for a mesh that needs no UVs.
Mesh read_mesh(const tinyobj::attrib_t& data, std::vector<Corner> corners, const tinyobj::texture_option_t* texture,
               Limits& limits) {
    const bool smooth = std::all_of(corners.begin(), corners.end(),
                                    [](const Corner& corner) { return corner.normal_index != kAbsent; });
    for (Corner& corner : corners) {
        if (!smooth) corner.normal_index = kAbsent;
        if (!texture) corner.texcoord_index = kAbsent;
    }
    Mesh mesh{.indices = merge_equal(corners)};
    limits.vertices.add(corners.size());
    for (const Corner& corner : corners) {
        mesh.positions.push_back(vector_at<3>(data.vertices, corner.vertex_index, "vertex"));
        if (texture) mesh.uvs.push_back(uv_of(data, corner, *texture));
        if (!data.colors.empty())
            mesh.colors.push_back(glm::convertSRGBToLinear(
                glm::clamp(vector_at<3>(data.colors, corner.vertex_index, "vertex"), 0.0f, 1.0f)));
        if (!smooth) continue;
        const glm::vec3 normal = vector_at<3>(data.normals, corner.normal_index, "normal");
        mesh.normals.push_back(glm::length(normal) > 0 ? glm::normalize(normal) : glm::vec3(0, 1, 0));
    }
    return mesh;
}

Scene read_scene(const std::filesystem::path& path, AlphaHandling alpha) {
    Scene scene;
    Limits limits;
    const tinyobj::ObjReader document = parse_document(path, limits, scene.warnings);
    MaterialReader materials(path.parent_path(), alpha, limits, scene);
    const uint32_t root = add_node(scene, {});
    for (auto& [index, corners] : corners_by_material(document, scene)) {
        const tinyobj::material_t* source = index == kAbsent ? nullptr : &document.GetMaterials().at(index);
        const Material material = source ? materials.read(*source) : Material{.base_color = kGrey};
        Mesh mesh = read_mesh(document.GetAttrib(), std::move(corners),
                              source && material.texture ? &texture_options(*source) : nullptr, limits);
        (is_faint(material) ? scene.faint_instances : scene.instances)
            .push_back({add_mesh(scene, std::move(mesh), material), root});
    }
    return scene;
}

} // namespace
} // namespace obj

Scene load_obj(const std::filesystem::path& path, AlphaHandling alpha) {
    return reading::read_or_refuse(path, [&] { return obj::read_scene(path, alpha); });
}

} // namespace gnomon::tools
