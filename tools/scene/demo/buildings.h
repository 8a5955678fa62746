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

constexpr glm::vec2 kPaneSize{0.85f, 1.25f};

Mesh house_mesh(const House& house);

// The middle of the glass of a ground-floor window in the front, behind its glazing bars.
glm::vec3 front_pane(const House& house, int bay);

Mesh tower_mesh();

constexpr glm::vec3 kWindmillHub{0, 11.6f, 3.3f};

Mesh windmill_mesh();
Mesh sails_mesh(); // centred on the origin, to turn about Z

} // namespace gnomon::tools::demo
