// Generated meshes, and ways to put them in a scene.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

// Flat-shaded, centred on the origin.
Mesh box_mesh(glm::vec3 size);

// A parallelogram of cells.x by cells.y pairs of triangles, with UVs from 0 to 1 along its two sides.
Mesh grid_mesh(glm::vec3 corner, glm::vec3 side_u, glm::vec3 side_v, glm::uvec2 cells = {1, 1});

// Smooth-shaded, centred on the origin, with `segments` round the Y axis and half as many from pole to pole.
Mesh sphere_mesh(float radius, uint32_t segments);

// Smooth-shaded and capped, from y = 0 to y = height.
Mesh cone_mesh(float bottom_radius, float top_radius, float height, uint32_t segments);

// Each returns the index of what it added.
uint32_t add_mesh(Scene& scene, Mesh mesh, const Material& material = {});
uint32_t add_node(Scene& scene, const Node& node);
uint32_t add_instance(Scene& scene, uint32_t mesh, const Node& node = {});

} // namespace gnomon::tools
