#include "scene/sides.h"

namespace gnomon::tools {
namespace {

constexpr float kBrightestBlack = 0.03F;

// Of how far its triangles are before or behind its middle. A shut, convex mesh reaches 1, and a flat or a crumpled
// sheet about 0.
constexpr double kLeastInwardShare = 0.05;

bool is_inside_out(const Mesh& mesh) {
    glm::dvec3 middle(0);
    for (const uint32_t index : mesh.indices) middle += mesh.positions[index];
    middle /= static_cast<double>(mesh.indices.size());
    double inward = 0, most = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t place) { return glm::dvec3(mesh.positions[mesh.indices[i + place]]) - middle; };
        const glm::dvec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        inward -= glm::dot(area, corner(0));
        most += glm::length(area) * glm::length(corner(0) + corner(1) + corner(2)) / 3;
    }
    return inward > kLeastInwardShare * most;
}

bool is_outline_shell(const Mesh& mesh, const Material& material) {
    return !material.texture && glm::length(material.base_color) < kBrightestBlack && is_inside_out(mesh);
}

} // namespace

void choose_sides(Scene& scene, Sides sides) {
    for (Mesh& mesh : scene.meshes) {
        const Material& material = scene.materials[mesh.material];
        mesh.one_sided = material.single_sided && sides != Sides::both &&
                         (sides == Sides::as_authored || is_outline_shell(mesh, material));
    }
}

} // namespace gnomon::tools
