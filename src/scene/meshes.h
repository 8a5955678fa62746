// Meshes and alpha masks in GPU memory.
#pragma once

#include "gpu/uploader.h"
#include "lod/clusters.h"
#include "lod/records.h"

namespace gnomon {

struct Mesh {
    gpu::Span memory;
    uint32_t cluster_count = 0;
    uint32_t joint_count = 0;
    Bounds bounds;
    bool deforms = false;
    bool one_sided = false;
    bool has_alphas = false;
    bool has_foliage = false;
    bool has_splats = false;
};

gpu::Span upload_alpha_mask(gpu::Heap& heap, gpu::Uploader& uploader, std::span<const uint32_t> words);

// `alpha_mask` is the address of an uploaded one, or 0.
Mesh upload_mesh(gpu::Heap& heap, gpu::Uploader& uploader, const ClusteredMesh& clusters, VkDeviceAddress alpha_mask,
                 float alpha_cutoff);

} // namespace gnomon
