// The land: level round the origin, then fields, hills and, kilometres away, mountains. Points are (x, z).
#pragma once

#include "scene/scene.h"

namespace gnomon::tools::demo {

constexpr glm::vec2 kMillHill{-24, -135};

glm::vec3 on_ground(glm::vec2 point);

// From 0 in the open to 1 in a wood.
float woodland(glm::vec2 point);

Mesh terrain_mesh();

} // namespace gnomon::tools::demo
