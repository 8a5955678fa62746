// Clusters as bytes that any later version loads, on any platform. docs/saved-clusters.md describes them.
#pragma once

#include "lod/clusters.h"

#include <cstddef>
#include <span>

namespace gnomon {

size_t saved_size(const ClusteredMesh& mesh);

// `bytes` are saved_size() long.
void save_clusters(const ClusteredMesh& mesh, std::span<std::byte> bytes);

// Fails with GNOMON_BAD_DATA, and names the cause.
ClusteredMesh load_clusters(std::span<const std::byte> bytes);

} // namespace gnomon
