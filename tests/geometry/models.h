// Meshes to build, and a way to try many of them.
#pragma once

#include "scene/scene.h"

#include <functional>
#include <random>

namespace gnomon::tests {

using Random = std::mt19937;

float between(Random& random, float low, float high);
glm::vec3 in_cube(Random& random, float half_side);

// A closed, lumpy ring about 3 across, of 4 * sides * sides triangles. The lumps do not depend on `sides`.
tools::Mesh ring(Random& random, uint32_t sides);

// Square cards of about `side`, with UVs, turned every way in a cube 10 across.
tools::Mesh foliage(Random& random, int cards, float side);

void append(tools::Mesh& mesh, const tools::Mesh& part, glm::vec3 offset = {});

// Runs a RapidCheck property on `cases` seeds, which are the same in every run.
void for_seeds(int cases, const std::function<void(Random&)>& property);

} // namespace gnomon::tests
