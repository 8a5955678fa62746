// Assembles one vertex-coloured mesh from simple solids.
#pragma once

#include "scene/shapes.h"

namespace gnomon::tools::demo {

using Color = glm::vec3; // linear

constexpr glm::vec3 kUp{0, 1, 0};

// A turn about the vertical, then a move.
glm::mat4 placed_at(glm::vec3 position, float yaw_degrees = 0);

// The level unit vector that a turn by this angle makes of +Z.
glm::vec3 heading(float yaw_degrees);

struct Model {
    Mesh mesh;
    glm::mat4 frame{1}; // rigid; applies to parts as they are added

    void add(const Mesh& part, const glm::mat4& frame_from_part, Color color);

    // These two stand on `base`.
    void box(glm::vec3 base, glm::vec3 size, Color color);
    void cone(glm::vec3 base, glm::vec2 radii, float height, Color color, uint32_t segments = 16);

    void ball(glm::vec3 centre, float radius, Color color);
    void beam(glm::vec3 from, glm::vec3 to, glm::vec2 width_and_depth, Color color); // its width is level
    void rod(glm::vec3 from, glm::vec3 to, glm::vec2 radii, Color color, uint32_t segments = 6);

    // Convex and flat, counter-clockwise from the front.
    void polygon(const std::vector<glm::vec3>& corners, Color color);
};

} // namespace gnomon::tools::demo
