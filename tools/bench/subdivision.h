// Denser versions of meshes.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

// Cuts each edge of a rigid mesh into `cuts`, and so each triangle into the square of that. Smooth parts are rounded,
// as a finer scan's would be, so that a simplifier cannot take the new triangles away for free. No cracks open.
Mesh subdivided(const Mesh& mesh, uint32_t cuts);

} // namespace gnomon::tools
