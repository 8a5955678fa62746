// What stands near the camera, where shadows are finest. Each stands on the origin.
#pragma once

#include "scene/demo/model.h"

namespace gnomon::tools::demo {

constexpr float kTerraceRadius = 4.2f;
constexpr float kPavingHeight = 0.03f;
constexpr float kFencePanelLength = 2;
constexpr glm::vec3 kPergolaSize{2.6f, 2.9f, 9};

Mesh sundial_mesh(); // its gnomon rises toward -Z
Mesh terrace_mesh();
Mesh lane_mesh(const std::vector<glm::vec3>& centre_line); // a row of stones between each pair of points
Mesh fence_panel_mesh();                                   // runs along +Z
Mesh pergola_mesh();
Mesh bench_mesh(); // faces +Z

constexpr glm::vec3 kLanternFlame{0, 3.1f, 0};

// A lit one has no bulb, which would shut its light in.
Mesh lantern_mesh(bool lit);

} // namespace gnomon::tools::demo
