#include "scene/shapes.h"

#include <glm/gtc/constants.hpp>

#include <cassert>

namespace gnomon::tools {
namespace {

uint32_t add_vertex(Mesh& mesh, glm::vec3 position, glm::vec3 normal, glm::vec2 uv) {
    mesh.positions.push_back(position);
    mesh.normals.push_back(normal);
    mesh.uvs.push_back(uv);
    return static_cast<uint32_t>(mesh.positions.size() - 1);
}

// Joins the last (cells.x + 1) * (cells.y + 1) vertices, leaving out triangles that a pole or an apex collapses.
void join_last_vertices(Mesh& mesh, glm::uvec2 cells) {
    const auto add_triangle = [&](uint32_t a, uint32_t b, uint32_t c) {
        const std::vector<glm::vec3>& p = mesh.positions;
        if (p[a] != p[b] && p[b] != p[c] && p[c] != p[a]) mesh.indices.insert(mesh.indices.end(), {a, b, c});
    };
    const uint32_t row = cells.x + 1;
    const uint32_t first = static_cast<uint32_t>(mesh.positions.size()) - row * (cells.y + 1);
    for (uint32_t y = 0; y < cells.y; ++y) {
        for (uint32_t x = 0; x < cells.x; ++x) {
            const uint32_t corner = first + y * row + x;
            add_triangle(corner, corner + 1, corner + row + 1);
            add_triangle(corner, corner + row + 1, corner + row);
        }
    }
}

void add_grid(Mesh& mesh, glm::vec3 corner, glm::vec3 side_u, glm::vec3 side_v, glm::uvec2 cells, glm::vec3 normal) {
    for (uint32_t y = 0; y <= cells.y; ++y) {
        for (uint32_t x = 0; x <= cells.x; ++x) {
            const glm::vec2 uv = glm::vec2(x, y) / glm::vec2(cells);
            add_vertex(mesh, corner + uv.x * side_u + uv.y * side_v, normal, uv);
        }
    }
    join_last_vertices(mesh, cells);
}

struct ProfilePoint {
    glm::vec2 position; // x: radius, y: height
    glm::vec2 normal;
};

void add_revolved(Mesh& mesh, const std::vector<ProfilePoint>& profile, uint32_t segments) {
    const glm::uvec2 cells(segments, profile.size() - 1);
    for (uint32_t y = 0; y <= cells.y; ++y) {
        for (uint32_t x = 0; x <= cells.x; ++x) {
            // The last column repeats the first exactly, or light would pass through the seam.
            const float angle = glm::two_pi<float>() * static_cast<float>(x % segments) / static_cast<float>(segments);
            const auto turned = [&](glm::vec2 v) {
                return glm::vec3(v.x * glm::sin(angle), v.y, v.x * glm::cos(angle));
            };
            add_vertex(mesh, turned(profile[y].position), turned(profile[y].normal),
                       glm::vec2(x, y) / glm::vec2(cells));
        }
    }
    join_last_vertices(mesh, cells);
}

} // namespace

Mesh box_mesh(glm::vec3 size) {
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float sign : {-1.0f, 1.0f}) {
            glm::vec3 normal{0}, side_u{0}, side_v{0};
            normal[axis] = sign;
            side_u[(axis + 1) % 3] = sign * size[(axis + 1) % 3];
            side_v[(axis + 2) % 3] = size[(axis + 2) % 3];
            add_grid(mesh, 0.5f * (normal * size - side_u - side_v), side_u, side_v, {1, 1}, normal);
        }
    }
    return mesh;
}

Mesh grid_mesh(glm::vec3 corner, glm::vec3 side_u, glm::vec3 side_v, glm::uvec2 cells) {
    assert(cells.x > 0 && cells.y > 0);
    Mesh mesh;
    add_grid(mesh, corner, side_u, side_v, cells, glm::normalize(glm::cross(side_u, side_v)));
    return mesh;
}

Mesh sphere_mesh(float radius, uint32_t segments) {
    assert(segments >= 4);
    const uint32_t rings = segments / 2;
    std::vector<ProfilePoint> profile;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        const float angle = glm::pi<float>() * static_cast<float>(ring) / static_cast<float>(rings);
        const glm::vec2 normal(ring == rings ? 0 : glm::sin(angle), -glm::cos(angle));
        profile.push_back({radius * normal, normal});
    }
    Mesh mesh;
    add_revolved(mesh, profile, segments);
    return mesh;
}

Mesh cone_mesh(float bottom_radius, float top_radius, float height, uint32_t segments) {
    assert(segments >= 3);
    const glm::vec2 bottom(bottom_radius, 0), top(top_radius, height), up(0, 1);
    const glm::vec2 outward = glm::normalize(glm::vec2(height, bottom_radius - top_radius));
    Mesh mesh;
    add_revolved(mesh, {{bottom, outward}, {top, outward}}, segments);
    if (bottom_radius > 0) add_revolved(mesh, {{{0, 0}, -up}, {bottom, -up}}, segments);
    if (top_radius > 0) add_revolved(mesh, {{top, up}, {{0, height}, up}}, segments);
    return mesh;
}

uint32_t add_mesh(Scene& scene, Mesh mesh, const Material& material) {
    mesh.material = static_cast<uint32_t>(scene.materials.size());
    scene.materials.push_back(material);
    scene.meshes.push_back(std::move(mesh));
    return static_cast<uint32_t>(scene.meshes.size() - 1);
}

uint32_t add_node(Scene& scene, const Node& node) {
    assert(!node.parent || *node.parent < scene.nodes.size());
    scene.nodes.push_back(node);
    return static_cast<uint32_t>(scene.nodes.size() - 1);
}

uint32_t add_instance(Scene& scene, uint32_t mesh, const Node& node) {
    scene.instances.push_back({.mesh = mesh, .node = add_node(scene, node)});
    return static_cast<uint32_t>(scene.instances.size() - 1);
}

} // namespace gnomon::tools
