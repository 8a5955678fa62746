#include "scene/demo/model.h"

#include <glm/gtc/matrix_transform.hpp>

namespace gnomon::tools::demo {
namespace {

// Y runs along `axis`, and X is level.
glm::mat4 frame_along(glm::vec3 origin, glm::vec3 axis) {
    const glm::vec3 y = glm::normalize(axis);
    const glm::vec3 x = axis.x == 0 && axis.z == 0 ? glm::vec3(1, 0, 0) : glm::normalize(glm::cross(kUp, y));
    return {glm::vec4(x, 0), glm::vec4(y, 0), glm::vec4(glm::cross(x, y), 0), glm::vec4(origin, 1)};
}

} // namespace

glm::mat4 placed_at(glm::vec3 position, float yaw_degrees) {
    return glm::rotate(glm::translate(glm::mat4(1), position), glm::radians(yaw_degrees), kUp);
}

glm::vec3 heading(float yaw_degrees) {
    return {glm::sin(glm::radians(yaw_degrees)), 0, glm::cos(glm::radians(yaw_degrees))};
}

void Model::add(const Mesh& part, const glm::mat4& frame_from_part, Color color) {
    const glm::mat4 model_from_part = frame * frame_from_part;
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (size_t i = 0; i < part.positions.size(); ++i) {
        mesh.positions.emplace_back(model_from_part * glm::vec4(part.positions[i], 1));
        mesh.normals.emplace_back(model_from_part * glm::vec4(part.normals[i], 0));
        mesh.colors.push_back(color);
    }
    for (const uint32_t index : part.indices) mesh.indices.push_back(first + index);
}

void Model::box(glm::vec3 base, glm::vec3 size, Color color) {
    add(box_mesh(size), placed_at(base + kUp * size.y / 2.0f), color);
}

void Model::cone(glm::vec3 base, glm::vec2 radii, float height, Color color, uint32_t segments) {
    add(cone_mesh(radii.x, radii.y, height, segments), placed_at(base), color);
}

void Model::ball(glm::vec3 centre, float radius, Color color) {
    add(sphere_mesh(radius, 12), placed_at(centre), color);
}

void Model::beam(glm::vec3 from, glm::vec3 to, glm::vec2 width_and_depth, Color color) {
    const glm::vec3 size(width_and_depth.x, glm::distance(from, to), width_and_depth.y);
    add(box_mesh(size), frame_along((from + to) / 2.0f, to - from), color);
}

void Model::rod(glm::vec3 from, glm::vec3 to, glm::vec2 radii, Color color, uint32_t segments) {
    add(cone_mesh(radii.x, radii.y, glm::distance(from, to), segments), frame_along(from, to - from), color);
}

void Model::polygon(const std::vector<glm::vec3>& corners, Color color) {
    const glm::vec3 normal = glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    Mesh part{.positions = corners, .normals = std::vector(corners.size(), normal)};
    for (uint32_t i = 2; i < corners.size(); ++i) part.indices.insert(part.indices.end(), {0, i - 1, i});
    add(part, glm::mat4(1), color);
}

} // namespace gnomon::tools::demo
