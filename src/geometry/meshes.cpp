#include "geometry/meshes.h"

#include "geometry/records.h"

#include <cstring>

namespace gnomon {

static_assert(kWrapRepeat == GNOMON_WRAP_REPEAT && kWrapMirror == GNOMON_WRAP_MIRROR &&
              kWrapClamp == GNOMON_WRAP_CLAMP);

gpu::Span upload_alpha_mask(gpu::Heap& heap, gpu::Uploader& uploader, const GnomonAlphaMaskDesc& desc) {
    const AlphaMaskHeader header{ivec2(desc.width, desc.height), uvec2(desc.wrap_u, desc.wrap_v)};
    gpu::Span memory = heap.allocate(sizeof header + size_t{desc.width} * desc.height);
    std::byte* out = uploader.stage(memory);
    std::memcpy(out, &header, sizeof header);
    out += sizeof header;
    for (size_t y = 0; y < desc.height; ++y) {
        const uint8_t* row = desc.alpha + y * desc.row_stride;
        for (size_t x = 0; x < desc.width; ++x) *out++ = std::byte{row[x * desc.texel_stride]};
    }
    return memory;
}

Mesh upload_mesh(gpu::Heap& heap, gpu::Uploader& uploader, const ClusteredMesh& clusters, VkDeviceAddress alpha_mask,
                 float alpha_cutoff) {
    const std::span words(clusters.words);
    Mesh mesh{heap.allocate(words.size_bytes()), clusters.cluster_count, clusters.bounds, clusters.deforms};
    std::byte* out = uploader.stage(mesh.memory);
    const MeshHeader header{
        .alpha_mask = alpha_mask, .alpha_cutoff = alpha_cutoff * 255, .position_error = clusters.position_error};
    std::memcpy(out, words.data(), words.size_bytes());
    std::memcpy(out, &header, sizeof header);
    return mesh;
}

} // namespace gnomon
