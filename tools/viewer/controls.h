// What the keys and the mouse do.
#pragma once

#include "viewer/visit.h"
#include "viewer/window.h"

namespace gnomon::tools {

void press(int key, Visit& visit, Desk& desk);
void drag(const Input& input, Visit& visit);

// Returns whether a key of flight is held.
bool fly(const Window& window, double seconds, Visit& visit);

void toggle_freeze(Visit& visit);

// The one that `--light` names, or if that is a sun, the first that is not.
std::optional<size_t> chosen_local_light(const Visit& visit, const std::vector<Light>& lights);

// Makes that light a point, a rectangle or a tube with these edges; for a zero one that it needs, it picks its own.
// Like --point, it replaces the scene's own lights.
void reshape_light(Visit& visit, LightType type, glm::dvec3 edge_u, glm::dvec3 edge_v);

} // namespace gnomon::tools
