#include "lod/triangles.h"

#include "base/failure.h"
#include "lod/first_alike.h"
#include "lod/motion.h"
#include "lod/seams.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>

namespace gnomon::lod {
namespace {

template <typename Vector>
bool is_finite(Vector v) {
    return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

using Words = std::array<uint32_t, 3>;

// Vertices that were apart only for their normals or colours become one.
void weld(Triangles& mesh, bool has_uvts, std::span<const Influences> influences = {}) {
    std::vector<Vertex>& vertices = mesh.vertices;
    std::vector<uint32_t> first =
        first_alike(vertices.size(), [&](uint32_t i) { return std::bit_cast<Words>(vertices[i].position); });
    if (!influences.empty()) {
        first = first_alike(vertices.size(), [&](uint32_t i) {
            const auto words = std::bit_cast<std::array<uint32_t, 4>>(influences[i]);
            return std::array{first[i], words[0], words[1], words[2], words[3]};
        });
    }
    for (size_t i = 0; i < vertices.size(); ++i) vertices[i].source = first[i];
    if (has_uvts) {
        first = first_alike(vertices.size(), [&](uint32_t i) {
            const auto [u, v, t] = std::bit_cast<Words>(vertices[i].uvt);
            return std::array{vertices[i].source, u, v, t};
        });
    }
    for (uint32_t& index : mesh.indices) index = first[index];
}

// In a two-sided mesh, a back face is a repeat too. Left in, it would hide the outline of a leaf.
void drop_idle_triangles(Triangles& mesh, bool one_sided) {
    std::vector<uint32_t>& indices = mesh.indices;
    std::vector<Words> sorted(indices.size() / 3);
    for (size_t i = 0; i < sorted.size(); ++i) {
        const uint32_t a = indices[3 * i];
        const uint32_t b = indices[3 * i + 1];
        const uint32_t c = indices[3 * i + 2];
        const uint32_t least = std::min(a, std::min(b, c));
        const uint32_t greatest = std::max(a, std::max(b, c));
        sorted[i] = {least, a + b + c - least - greatest, greatest};
        const bool is_reversed = (a == least ? b : b == least ? c : a) == greatest;
        if (one_sided && is_reversed) std::swap(sorted[i][1], sorted[i][2]);
    }
    const std::vector<uint32_t> first = first_alike(sorted.size(), [&](uint32_t i) { return sorted[i]; });

    size_t kept = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
        if (first[i / 3] != i / 3) continue;
        const auto source = [&](size_t corner) { return mesh.vertices[indices[i + corner]].source; };
        if (source(0) == source(1) || source(1) == source(2) || source(0) == source(2)) continue;
        for (size_t corner = 0; corner < 3; ++corner) indices[kept++] = indices[i + corner];
    }
    indices.resize(kept);
}

void close_seams(Triangles& mesh, const GnomonGeometryDesc& desc) {
    if (gather_near_vertices(mesh)) {
        weld(mesh, is_alpha_tested(desc));
        drop_idle_triangles(mesh, is_one_sided(desc));
    }
    split_t_junctions(mesh);
}

} // namespace

Triangles read_triangles(const GnomonGeometryDesc& desc, const Motion& motion) {
    assert(desc.position_stride != 0 && desc.uv_stride != 0 && desc.index_size != 0);
    Triangles mesh{std::vector<Vertex>(desc.vertex_count),
                   std::vector<uint32_t>(desc.indices ? desc.index_count : desc.vertex_count)};
    for (uint32_t i = 0; i < desc.vertex_count; ++i) {
        Vertex& vertex = mesh.vertices[i];
        // Adding zero turns -0 into 0, which welding compares by their bits.
        vertex.position = read<glm::vec3>(desc.positions, i, desc.position_stride) + 0.0F;
        const glm::vec2 uv = desc.uvs ? read<glm::vec2>(desc.uvs, i, desc.uv_stride) + 0.0F : glm::vec2(0);
        const float alpha = desc.alphas ? read<float>(desc.alphas, i, desc.alpha_stride) : 1;
        vertex.uvt = {uv, 1 - std::clamp(alpha, 0.0F, 1.0F)};
        vertex.source = i;
        GNOMON_REQUIRE(is_finite(vertex.position), "positions[%u] is not finite", i);
        GNOMON_REQUIRE(is_finite(uv), "uvs[%u] is not finite", i);
        GNOMON_REQUIRE(std::isfinite(alpha), "alphas[%u] is not finite", i);
    }
    if (!desc.indices) std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    for (uint32_t i = 0; desc.indices && i < desc.index_count; ++i) {
        const uint32_t index =
            desc.index_size == 2 ? read<uint16_t>(desc.indices, i, 2) : read<uint32_t>(desc.indices, i, 4);
        GNOMON_REQUIRE(index < desc.vertex_count, "indices[%u] is %u, but vertex_count is %u", i, index,
                       desc.vertex_count);
        mesh.indices[i] = index;
    }
    if (mesh.indices.empty()) return {};

    // Vertices that meet in the rest pose may part later, unless the same joints move them.
    if (motion.kind != Motion::Kind::free) weld(mesh, is_alpha_tested(desc), motion.influences);
    drop_idle_triangles(mesh, is_one_sided(desc));
    if (motion.kind == Motion::Kind::rigid) close_seams(mesh, desc);
    return mesh;
}

} // namespace gnomon::lod
