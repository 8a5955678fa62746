#include "scene/meshes.h"

#include "scene/coverage.h"
#include "scene/records.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace gnomon {

static_assert(kWrapRepeat == GNOMON_WRAP_REPEAT && kWrapMirror == GNOMON_WRAP_MIRROR &&
              kWrapClamp == GNOMON_WRAP_CLAMP && kFilterNearest == GNOMON_FILTER_NEAREST);

namespace {

// The two texels that meet at a corner, along one axis.
std::array<size_t, 2> texels_round(uint32_t corner, uint32_t size, GnomonWrap wrap) {
    if (wrap == GNOMON_WRAP_REPEAT && corner % size == 0) return {size - 1, 0};
    return {std::max(corner, 1U) - 1, std::min(corner, size - 1)};
}

} // namespace

gpu::Span upload_alpha_mask(gpu::Heap& heap, gpu::Uploader& uploader, const GnomonAlphaMaskDesc& desc) {
    assert(desc.texel_stride != 0 && desc.row_stride != 0);
    const auto [mips, first_fine_mip] = coverage_mips(desc);
    const AlphaMaskHeader header{ivec2(desc.width, desc.height),
                                 static_cast<uint32_t>(desc.wrap_u | (desc.wrap_v << 8) | (desc.filter << 16)),
                                 first_fine_mip};
    auto [memory, out] = uploader.stage(
        heap, sizeof header + sizeof(uint32_t) * (size_t{desc.width + 1} * (desc.height + 1) + mips.size()));
    std::memcpy(out, &header, sizeof header);
    out += sizeof header;
    for (uint32_t y = 0; y <= desc.height; ++y) {
        const auto rows = texels_round(y, desc.height, desc.wrap_v);
        for (uint32_t x = 0; x <= desc.width; ++x) {
            const auto columns = texels_round(x, desc.width, desc.wrap_u);
            uint32_t word = 0;
            for (size_t i = 0; i < 4; ++i)
                word |= uint32_t{desc.alpha[rows[i / 2] * desc.row_stride + columns[i % 2] * desc.texel_stride]}
                        << (8 * i);
            std::memcpy(std::exchange(out, out + sizeof word), &word, sizeof word);
        }
    }
    std::memcpy(out, mips.data(), std::span(mips).size_bytes());
    return memory;
}

Mesh upload_mesh(gpu::Heap& heap, gpu::Uploader& uploader, const ClusteredMesh& clusters, VkDeviceAddress alpha_mask,
                 float alpha_cutoff) {
    const std::span words(clusters.words);
    const auto [memory, out] = uploader.stage(heap, words.size_bytes());
    const MeshHeader header{
        .alpha_mask = alpha_mask, .alpha_cutoff = alpha_cutoff * 255, .position_error = clusters.position_error};
    std::memcpy(out, words.data(), words.size_bytes());
    std::memcpy(out, &header, sizeof header);
    return {memory, clusters.cluster_count, clusters.bounds, clusters.deforms, clusters.has_alphas};
}

} // namespace gnomon
