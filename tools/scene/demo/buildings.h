// The hamlet's buildings. Each stands on the origin, with its door toward +Z.
#pragma once

#include "scene/demo/model.h"

namespace gnomon::tools::demo {

struct House {
    int bays; // windows along the front
    int storeys;
    Color walls;
    Color shutters;
};

Mesh house_mesh(const House& house);
Mesh tower_mesh();

constexpr glm::vec3 kWindmillHub{0, 11.6f, 3.3f};

Mesh windmill_mesh();
Mesh sails_mesh(); // centred on the origin, to turn about Z

} // namespace gnomon::tools::demo
