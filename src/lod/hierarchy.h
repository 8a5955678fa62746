// Builds every level of detail: group the clusters, simplify each group with its border locked, split it, and repeat.
// Cignoni et al., "Batched Multi Triangulation".
#pragma once

#include "lod/motion.h"
#include "lod/split.h"

#include <span>

namespace gnomon::lod {

struct Rules {
    const Motion& motion;
    bool has_uvts;
    float end_error = kNoCoarser; // no level reaches it
};

// The clusters of all levels, finest first.
std::vector<LooseCluster> build_hierarchy(Triangles mesh, const Rules& rules);

// Rounded outward. A sphere is its centre and then its radius.
glm::vec4 sphere_round(std::span<const glm::vec4> spheres);
glm::vec4 sphere_of(const Bounds& bounds);

} // namespace gnomon::lod
