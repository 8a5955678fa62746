#include "scene/meshes.h"

#include <cstring>

namespace gnomon {

gpu::Span upload_alpha_mask(gpu::Heap& heap, gpu::Uploader& uploader, std::span<const uint32_t> words) {
    const auto [memory, out] = uploader.stage(heap, words.size_bytes());
    std::memcpy(out, words.data(), words.size_bytes());
    return memory;
}

Mesh upload_mesh(gpu::Heap& heap, gpu::Uploader& uploader, const ClusteredMesh& clusters, VkDeviceAddress alpha_mask,
                 float alpha_cutoff) {
    const std::span words(clusters.words);
    const auto [memory, out] = uploader.stage(heap, words.size_bytes());
    MeshHeader header{};
    std::memcpy(static_cast<void*>(&header), words.data(), sizeof header);
    header.alpha_mask = alpha_mask;
    header.alpha_cutoff = 255 * alpha_cutoff;
    std::memcpy(out, words.data(), words.size_bytes());
    std::memcpy(out, &header, sizeof header);
    return {.memory = memory,
            .cluster_count = clusters.cluster_count,
            .joint_count = clusters.joint_count,
            .bounds = clusters.bounds,
            .deforms = clusters.deforms,
            .one_sided = clusters.one_sided,
            .has_alphas = clusters.has_alphas,
            .has_foliage = clusters.has_foliage,
            .has_splats = clusters.has_splats};
}

} // namespace gnomon
