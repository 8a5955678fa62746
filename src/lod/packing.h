// Stores a cluster's triangles and vertices in few bits, as records.h describes.
#pragma once

#include "lod/motion.h"
#include "lod/split.h"

#include <span>

namespace gnomon::lod {

// The spacing of a mesh's grids. Each is a power of two, or 0 to keep floats.
struct Grids {
    float position = 0;
    float uv = 0;
};

// The finest grids that keep the mesh to its share of memory, as far as its small features allow.
Grids choose_grids(std::span<const LooseCluster> clusters, const Motion& motion);

// Moves the vertices, and the bounds with them. Returns how far the furthest went.
double snap_to_grids(LooseCluster& cluster, Grids grids);

// Appends the data of a cluster that is on the grids.
Cluster pack_cluster(const LooseCluster& cluster, Grids grids, const Motion& motion, std::vector<uint32_t>& words);

} // namespace gnomon::lod
