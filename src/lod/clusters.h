// Turns the host's triangles into the block of memory that a mesh is on the GPU. CPU only.
#pragma once

#include "base/bounds.h"

#include <gnomon/gnomon.h>

#include <vector>

namespace gnomon {

struct ClusteredMesh {
    std::vector<uint32_t> words; // as lod/records.h lays it out, with a blank header
    uint32_t cluster_count = 0;
    Bounds bounds; // of every level
    float position_error = 0;
    bool has_uvs = false;
    bool has_alphas = false;
    bool deforms = false;
};

// The strides and the index size must be filled in. Fails on an index out of range or a number that is not finite.
ClusteredMesh build_clusters(const GnomonGeometryDesc& desc);

} // namespace gnomon
