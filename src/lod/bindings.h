// Stores what moves a cluster's vertices, as records.h describes.
#pragma once

#include "lod/motion.h"
#include "lod/split.h"

namespace gnomon::lod {

// Appends nothing for a rigid mesh.
void write_bindings(const LooseCluster& cluster, const Motion& motion, std::vector<uint32_t>& words);

} // namespace gnomon::lod
