// Turns the host's triangles into the block of memory that a mesh is on the GPU. CPU only.
#pragma once

#include "base/bounds.h"
#include "lod/cutout.h"

#include <gnomon/gnomon.h>

#include <optional>
#include <vector>

namespace gnomon {

struct ClusteredMesh {
    std::vector<uint32_t> words; // as lod/records.h lays it out, but with no alpha mask in its header
    uint32_t cluster_count = 0;
    Bounds bounds; // of every level
    float position_error = 0;
    bool has_uvs = false;
    bool has_alphas = false;
    bool has_foliage = false;
    bool has_splats = false;
    bool deforms = false;
    bool one_sided = false;
    uint32_t joint_count = 0;

    struct Cut {
        uint64_t fingerprint;
        float cutoff;
    };
    std::optional<Cut> cut; // of the cutout that it was built for
};

// The strides and the sizes must be filled in, and `cutout` stands for the one in `desc`. Fails on an index or a joint
// out of range, or a number that is not finite.
ClusteredMesh build_clusters(const GnomonGeometryDesc& desc, const lod::Cutout* cutout = nullptr);

} // namespace gnomon
