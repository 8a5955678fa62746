// Turns foliage into splats, which records.h describes.
#pragma once

#include "lod/scatter.h"
#include "lod/split.h"

namespace gnomon::lod {

// The clusters of all levels, finest first, without their spheres. None if there would be too few to look alike from
// every side.
std::vector<LooseCluster> make_splats(const Scatter& scatter, const Cutout* cutout);

} // namespace gnomon::lod
