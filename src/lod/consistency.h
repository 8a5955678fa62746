// Shaders trust a mesh's counts, offsets and numbers. One that the library did not build must earn that first.
#pragma once

#include "lod/clusters.h"

namespace gnomon::lod {

// Fails with GNOMON_BAD_DATA, and names the field. A mesh that deforms may read `vertex_count` of the host's positions.
// The time is linear in the mesh's words, whatever they are.
void check_consistency(const ClusteredMesh& mesh, uint32_t vertex_count);

// How many of the host's positions a consistent mesh reaches; 0 unless it deforms.
uint32_t host_vertex_count(const ClusteredMesh& mesh);

} // namespace gnomon::lod
