// Neither tinyobjloader nor Assimp reads OBJ as exporters write it. One misreads concave faces, decimal commas and
// continued lines; the other refuses a byte-order mark or a comment after a face, and drops a map's scale.
#include "scene/obj.h"

#include "scene/obj/geometry.h"
#include "scene/obj/mtl.h"
#include "scene/obj/polygon.h"
#include "scene/reading/instances.h"
#include "scene/shapes.h"

#include <meshoptimizer.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>

namespace gnomon::tools {
namespace obj {
namespace {

using namespace reading;

Surfaces read_libraries(const std::set<std::string>& names, const std::filesystem::path& folder, Limits& limits,
                        Scene& scene) {
    Surfaces surfaces;
    for (const std::string& name : names) {
        std::filesystem::path path;
        Bytes file;
        try {
            path = scene.files.emplace_back(path_from_name(folder, name));
            file = read_file(path);
        } catch (const std::runtime_error& error) {
            warn(scene.warnings, fmt::format("the materials in {:.200} are left out: {}", name, error.what()));
        }
        limits.material_bytes.add(file.size());
        read_mtl(file, path.parent_path(), surfaces, scene.files);
    }
    return surfaces;
}

glm::vec2 placed_uv(glm::vec2 uv, const Map& map) {
    uv = uv * map.scale + map.offset;
    if (!std::isfinite(uv.x + uv.y)) refuse("a texture coordinate is not finite");
    // OBJ counts v from the bottom of the picture.
    return {uv.x, 1 - uv.y};
}

// `map` is null if the material has no texture.
Mesh mesh_of(Faces faces, const Geometry& geometry, const Map* map, Limits& limits) {
    std::vector<Corner>& corners = faces.corners;
    const bool smooth = std::ranges::none_of(corners, [](Corner corner) { return corner.z == kNoIndex; });
    for (Corner& corner : corners) corner = {corner.x, map ? corner.y : kNoIndex, smooth ? corner.z : kNoIndex};
    // Distinct corners are numbered in the order in which they first appear.
    const size_t count = corners.size();
    corners.resize((count + 2) / 3 * 3, corners[0]);
    std::vector<uint32_t> vertices(corners.size());
    limits.vertices.add(meshopt_generateVertexRemap(vertices.data(), nullptr, corners.size(), corners.data(),
                                                    corners.size(), sizeof(Corner)));
    Mesh mesh;
    for (size_t i = 0; i < count; ++i) {
        if (vertices[i] != mesh.positions.size()) continue;
        const Corner corner = corners[i];
        mesh.positions.push_back(geometry.positions[corner.x]);
        if (map) mesh.uvs.push_back(corner.y != kNoIndex ? placed_uv(geometry.uvs[corner.y], *map) : glm::vec2(0));
        if (!geometry.colors.empty())
            mesh.colors.push_back(glm::convertSRGBToLinear(glm::clamp(geometry.colors[corner.x], 0.0f, 1.0f)));
        if (!smooth) continue;
        const glm::dvec3 normal = geometry.normals[corner.z];
        mesh.normals.emplace_back(normal != glm::dvec3(0) ? glm::normalize(normal) : glm::dvec3(0, 1, 0));
    }
    std::span rest(vertices);
    for (const uint32_t size : faces.sizes) {
        append_triangles(rest.first(size), mesh.positions, mesh.indices);
        rest = rest.subspan(size);
    }
    return mesh;
}

Scene read_scene(const std::filesystem::path& path, AlphaHandling alpha) {
    Scene scene;
    Limits limits;
    Geometry geometry = read_geometry(read_file(path), limits, scene.warnings);
    Surfaces surfaces = read_libraries(geometry.libraries, path.parent_path(), limits, scene);
    MaterialReader materials(alpha, limits, scene);
    const uint32_t root = add_node(scene, {});
    for (auto& [name, faces] : geometry.faces) {
        const Surface& surface = surfaces[name];
        const Material material = materials.read(surface);
        Mesh mesh = mesh_of(std::move(faces), geometry, material.texture ? &surface.leading_map() : nullptr, limits);
        add_instances(scene, add_mesh(scene, std::move(mesh), material), {&root, 1}, std::nullopt, limits);
    }
    return scene;
}

} // namespace
} // namespace obj

Scene load_obj(const std::filesystem::path& path, AlphaHandling alpha) {
    return reading::read_or_refuse(path, [&] { return obj::read_scene(path, alpha); });
}

} // namespace gnomon::tools
