#include "geometry/clusters.h"

#include "geometry/records.h"
#include "gpu/failure.h"

#include <meshoptimizer.h>

#include <cstring>
#include <numeric>
#include <span>

namespace gnomon {
namespace {

struct Vertex {
    glm::vec3 position;
    glm::vec2 uv;
};

struct Triangles {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
};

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

Triangles read_triangles(const GnomonGeometryDesc& desc) {
    Triangles mesh{std::vector<Vertex>(desc.vertex_count),
                   std::vector<uint32_t>(desc.indices ? desc.index_count : desc.vertex_count)};
    for (uint32_t i = 0; i < desc.vertex_count; ++i) {
        Vertex& vertex = mesh.vertices[i];
        // Adding zero turns -0 into 0, which welding compares by their bits.
        vertex.position = read<glm::vec3>(desc.positions, i, desc.position_stride) + 0.0F;
        vertex.uv = desc.uvs ? read<glm::vec2>(desc.uvs, i, desc.uv_stride) : glm::vec2(0);
        require(is_finite(vertex.position), "positions[%u] is not finite", i);
        require(is_finite(vertex.uv), "uvs[%u] is not finite", i);
    }
    if (!desc.indices) std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
    for (uint32_t i = 0; i < desc.index_count; ++i) {
        const uint32_t index =
            desc.index_size == 2 ? read<uint16_t>(desc.indices, i, 2) : read<uint32_t>(desc.indices, i, 4);
        require(index < desc.vertex_count, "indices[%u] is %u, but vertex_count is %u", i, index, desc.vertex_count);
        mesh.indices[i] = index;
    }
    return mesh;
}

// Vertices that were apart only for their normals or colours become one, so that clusters fill up.
void weld(Triangles& mesh) {
    meshopt_generateShadowIndexBuffer(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(),
                                      mesh.vertices.data(), mesh.vertices.size(), sizeof(Vertex), sizeof(Vertex));
}

void drop_collapsed_triangles(std::vector<uint32_t>& indices) {
    size_t kept = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
        if (indices[i] == indices[i + 1] || indices[i + 1] == indices[i + 2] || indices[i] == indices[i + 2]) continue;
        for (size_t corner = 0; corner < 3; ++corner) indices[kept++] = indices[i + corner];
    }
    indices.resize(kept);
}

template <typename Value>
void append(std::vector<uint32_t>& words, const Value& value) {
    words.resize(words.size() + sizeof value / 4);
    std::memcpy(&words[words.size() - sizeof value / 4], &value, sizeof value);
}

size_t node_total(size_t clusters) {
    return clusters + (clusters + 31) / 32 + (clusters + 1023) / 1024;
}

void append_cluster(ClusteredMesh& mesh, uint32_t index, std::span<const Vertex> vertices,
                    std::span<const uint32_t> sources, std::span<const uint8_t> corners) {
    std::vector<uint32_t>& words = mesh.words;
    const auto next_word = [&] { return static_cast<uint32_t>(words.size()); };
    Cluster cluster{.positions = next_word(),
                    .counts = static_cast<uint32_t>(sources.size() | corners.size() / 3 << 16)};
    Bounds bounds;
    for (const uint32_t source : sources) {
        append(words, vertices[source].position);
        bounds.add(vertices[source].position);
    }
    for (size_t i = 0; i < corners.size(); i += 3)
        words.push_back(corners[i] | corners[i + 1] << 8 | corners[i + 2] << 16);
    if (mesh.has_uvs) {
        cluster.uvs = next_word();
        for (const uint32_t source : sources) append(words, vertices[source].uv);
    }
    if (mesh.deforms) {
        cluster.sources = next_word();
        words.insert(words.end(), sources.begin(), sources.end());
    }

    const Box box{vec4(0.5 * (bounds.low + bounds.high), 0), vec4(0.5 * (bounds.high - bounds.low), kNoCoarser)};
    const size_t clusters_start =
        sizeof(MeshHeader) + node_total(mesh.cluster_count) * (sizeof(Box) + sizeof(LodSpheres));
    std::memcpy(&words[(sizeof(MeshHeader) + index * sizeof box) / 4], &box, sizeof box);
    std::memcpy(&words[(clusters_start + index * sizeof cluster) / 4], &cluster, sizeof cluster);
    mesh.bounds.add(bounds);
}

} // namespace

ClusteredMesh build_clusters(const GnomonGeometryDesc& desc) {
    ClusteredMesh mesh{.has_uvs = desc.uvs != nullptr, .deforms = (desc.flags & GNOMON_GEOMETRY_DEFORMS) != 0};
    Triangles source = read_triangles(desc);
    // Vertices that meet in the rest pose may part later.
    if (!mesh.deforms && !source.indices.empty()) weld(source);
    drop_collapsed_triangles(source.indices);

    const size_t most = meshopt_buildMeshletsBound(source.indices.size(), kClusterVertices, kClusterTriangles);
    std::vector<meshopt_Meshlet> meshlets(most);
    std::vector<uint32_t> sources(most * kClusterVertices);
    std::vector<uint8_t> corners(most * kClusterTriangles * 3);
    if (!source.indices.empty()) {
        mesh.cluster_count = static_cast<uint32_t>(
            meshopt_buildMeshlets(meshlets.data(), sources.data(), corners.data(), source.indices.data(),
                                  source.indices.size(), &source.vertices[0].position.x, source.vertices.size(),
                                  sizeof(Vertex), kClusterVertices, kClusterTriangles, 0));
    }

    const size_t nodes = node_total(mesh.cluster_count);
    mesh.words.resize(
        (sizeof(MeshHeader) + nodes * (sizeof(Box) + sizeof(LodSpheres)) + mesh.cluster_count * sizeof(Cluster)) / 4);
    for (uint32_t i = 0; i < mesh.cluster_count; ++i) {
        const meshopt_Meshlet& meshlet = meshlets[i];
        append_cluster(mesh, i, source.vertices,
                       std::span(sources).subspan(meshlet.vertex_offset, meshlet.vertex_count),
                       std::span(corners).subspan(meshlet.triangle_offset, size_t{meshlet.triangle_count} * 3));
    }
    const Box all{vec4(0.5 * (mesh.bounds.low + mesh.bounds.high), 0),
                  vec4(0.5 * (mesh.bounds.high - mesh.bounds.low), kNoCoarser)};
    for (size_t i = mesh.cluster_count; i < nodes; ++i)
        std::memcpy(&mesh.words[(sizeof(MeshHeader) + i * sizeof all) / 4], &all, sizeof all);
    mesh.words.shrink_to_fit();
    return mesh;
}

} // namespace gnomon
