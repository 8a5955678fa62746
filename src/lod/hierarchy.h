// Builds every level of detail: group the clusters, simplify each group with its border locked, split it, and repeat.
// Cignoni et al., "Batched Multi Triangulation".
#pragma once

#include "lod/split.h"

#include <span>

namespace gnomon::lod {

// The clusters of all levels, finest first. With `simplifies` false there is only level 0.
std::vector<LooseCluster> build_hierarchy(Triangles mesh, bool has_uvts, bool simplifies);

// Rounded outward. A sphere is its centre and then its radius.
glm::vec4 sphere_round(std::span<const glm::vec4> spheres);

} // namespace gnomon::lod
