#include "lod/group.h"

#include <array>
#include <cassert>

namespace gnomon::lod {

Group gather_group(const std::vector<LooseCluster>& clusters, std::span<const Item> members,
                   std::vector<SourceUse>& uses) {
    Group group;
    group.points.reserve(members.size() * kClusterVertices);
    group.corners.reserve(members.size() * kClusterTriangles * 3);
    group.error_samples.reserve(members.size() * kClusterTriangles * 2);
    for (const Item& member : members) {
        const LooseCluster& cluster = clusters[member.index];
        std::array<uint32_t, kClusterVertices> points{};
        for (size_t i = 0; i < cluster.vertices.size(); ++i) {
            const Vertex& vertex = cluster.vertices[i];
            SourceUse& use = uses[vertex.source];
            if (use.point == kNone) {
                use.point = static_cast<uint32_t>(group.points.size());
                group.points.push_back({vertex.position, vertex.source, use.shared});
            }
            points[i] = use.point;
        }
        const auto first = static_cast<uint32_t>(group.corners.size());
        for (const ErrorSample& sample : cluster.error_samples)
            group.error_samples.push_back({sample.position, first + sample.corner});
        for (const CoverLoss& loss : cluster.cover_losses)
            group.cover_losses.push_back({loss.areas, first + loss.corner});
        for (const uint8_t vertex : cluster.corners) {
            uint32_t& list = group.points[points[vertex]].first_corner;
            group.corners.push_back({points[vertex], list, cluster.vertices[vertex].uvt});
            list = static_cast<uint32_t>(group.corners.size() - 1);
        }
        group.bounds.add(cluster.bounds);
    }
    for (const Group::Node& point : group.points) uses[point.source].point = kNone;
    group.triangle_count = group.corners.size() / 3;
    group.removed.resize(group.triangle_count);
    group.merged = DisjointSets(group.points.size());
    return group;
}

std::vector<LooseCluster> split_group(const Group& group) {
    std::vector<uint32_t> new_corners(group.corners.size());
    uint32_t corner_count = 0;
    for (size_t corner = 0; corner < group.corners.size(); ++corner) {
        if (!group.removed[corner / 3]) new_corners[corner] = corner_count++;
    }

    Triangles mesh{.indices = std::vector<uint32_t>(corner_count)};
    for (uint32_t point = 0; point < group.points.size(); ++point) {
        const size_t first = mesh.vertices.size();
        group.for_corners_at(point, [&](uint32_t corner) {
            const glm::vec3 uvt = group.corners[corner].uvt;
            size_t vertex = first;
            while (vertex < mesh.vertices.size() && mesh.vertices[vertex].uvt != uvt) ++vertex;
            if (vertex == mesh.vertices.size())
                mesh.vertices.push_back({group.points[point].position, uvt, group.points[point].source});
            mesh.indices[new_corners[corner]] = static_cast<uint32_t>(vertex);
        });
    }

    const auto renumbered = [&](auto records) {
        for (auto& record : records) {
            assert(!group.removed[record.corner / 3]);
            record.corner = new_corners[record.corner];
        }
        return records;
    };
    return split_into_clusters(mesh, renumbered(group.error_samples), renumbered(group.cover_losses));
}

} // namespace gnomon::lod
