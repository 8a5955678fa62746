#include "lod/triangles.h"

#include "base/failure.h"
#include "lod/seams.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <numeric>

namespace gnomon::lod {
namespace {

template <typename Value>
Value read(const void* base, size_t index, size_t stride) {
    Value value;
    std::memcpy(&value, static_cast<const std::byte*>(base) + index * stride, sizeof value);
    return value;
}

template <typename Vector>
bool is_finite(Vector v) {
    return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

// For each vertex, the first that begins with the same `bytes`.
std::vector<uint32_t> first_alike(const std::vector<Vertex>& vertices, size_t bytes) {
    std::vector<uint32_t> first((vertices.size() + 2) / 3 * 3);
    std::iota(first.begin(), first.begin() + std::ssize(vertices), 0U);
    meshopt_generateShadowIndexBuffer(first.data(), first.data(), first.size(), vertices.data(), vertices.size(), bytes,
                                      sizeof(Vertex));
    return first;
}

// Vertices that were apart only for their normals or colours become one.
void weld(Triangles& mesh, bool has_uvs) {
    std::vector<uint32_t> first = first_alike(mesh.vertices, offsetof(Vertex, uv));
    for (size_t i = 0; i < mesh.vertices.size(); ++i) mesh.vertices[i].source = first[i];
    if (has_uvs) first = first_alike(mesh.vertices, offsetof(Vertex, source));
    for (uint32_t& index : mesh.indices) index = first[index];
}

// Casters are two-sided, so a back face is a repeat too. Left in, it would hide the outline of a leaf.
void drop_idle_triangles(Triangles& mesh) {
    std::vector<uint32_t>& indices = mesh.indices;
    std::vector<std::array<uint32_t, 3>> sorted(indices.size() / 3);
    std::memcpy(sorted.data(), indices.data(), indices.size() * sizeof(uint32_t));
    for (auto& triangle : sorted) std::ranges::sort(triangle);
    // Distinct triangles are numbered in the order in which they first appear.
    sorted.resize((sorted.size() + 2) / 3 * 3);
    std::vector<uint32_t> numbers(sorted.size());
    meshopt_generateVertexRemap(numbers.data(), nullptr, sorted.size(), sorted.data(), sorted.size(), sizeof sorted[0]);

    size_t kept = 0;
    uint32_t distinct = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
        if (numbers[i / 3] != distinct) continue;
        ++distinct;
        const auto source = [&](size_t corner) { return mesh.vertices[indices[i + corner]].source; };
        if (source(0) == source(1) || source(1) == source(2) || source(0) == source(2)) continue;
        for (size_t corner = 0; corner < 3; ++corner) indices[kept++] = indices[i + corner];
    }
    indices.resize(kept);
}

void close_seams(Triangles& mesh, bool has_uvs) {
    if (gather_near_vertices(mesh)) {
        weld(mesh, has_uvs);
        drop_idle_triangles(mesh);
    }
    split_t_junctions(mesh);
}

} // namespace

Triangles read_triangles(const GnomonGeometryDesc& desc) {
    assert(desc.position_stride != 0 && desc.uv_stride != 0 && desc.index_size != 0);
    Triangles mesh{std::vector<Vertex>(desc.vertex_count),
                   std::vector<uint32_t>(desc.indices ? desc.index_count : desc.vertex_count)};
    for (uint32_t i = 0; i < desc.vertex_count; ++i) {
        Vertex& vertex = mesh.vertices[i];
        // Adding zero turns -0 into 0, which welding compares by their bits.
        vertex.position = read<glm::vec3>(desc.positions, i, desc.position_stride) + 0.0F;
        vertex.uv = desc.uvs ? read<glm::vec2>(desc.uvs, i, desc.uv_stride) + 0.0F : glm::vec2(0);
        vertex.source = i;
        GNOMON_REQUIRE(is_finite(vertex.position), "positions[%u] is not finite", i);
        GNOMON_REQUIRE(is_finite(vertex.uv), "uvs[%u] is not finite", i);
    }
    if (!desc.indices) std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    for (uint32_t i = 0; i < desc.index_count; ++i) {
        const uint32_t index =
            desc.index_size == 2 ? read<uint16_t>(desc.indices, i, 2) : read<uint32_t>(desc.indices, i, 4);
        GNOMON_REQUIRE(index < desc.vertex_count, "indices[%u] is %u, but vertex_count is %u", i, index,
                       desc.vertex_count);
        mesh.indices[i] = index;
    }
    if (mesh.indices.empty()) return {};

    // Vertices that meet in the rest pose may part later.
    const bool is_rigid = (desc.flags & GNOMON_GEOMETRY_DEFORMS) == 0;
    if (is_rigid) weld(mesh, desc.uvs != nullptr);
    drop_idle_triangles(mesh);
    if (is_rigid) close_seams(mesh, desc.uvs != nullptr);
    return mesh;
}

} // namespace gnomon::lod
