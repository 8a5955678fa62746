// Parts a mesh's foliage from its surfaces, and builds the levels of detail of each.
#pragma once

#include "lod/cutout.h"
#include "lod/motion.h"
#include "lod/split.h"

namespace gnomon::lod {

// The clusters of each level are next to each other. `mesh` was read from `desc`.
std::vector<LooseCluster> build_levels(Triangles mesh, const GnomonGeometryDesc& desc, const Motion& motion,
                                       const Cutout* cutout);

} // namespace gnomon::lod
