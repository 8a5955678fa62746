#include "lod/group.h"

#include <array>
#include <cassert>

namespace gnomon::lod {
namespace {

using Index = Group::Index;

// Returns the point of each vertex.
std::array<Index, kClusterVertices> add_points(Group& group, const LooseCluster& cluster,
                                               std::vector<SourceUse>& uses) {
    std::array<Index, kClusterVertices> points{};
    for (size_t i = 0; i < cluster.vertices.size(); ++i) {
        const Vertex& vertex = cluster.vertices[i];
        SourceUse& use = uses[vertex.source];
        if (use.point == kNone) {
            use.point = static_cast<uint32_t>(group.points.size());
            group.points.emplace_back() = {
                .position = vertex.position, .source = vertex.source, .growth = vertex.growth, .locked = use.shared};
        }
        points[i] = static_cast<Index>(use.point);
    }
    return points;
}

template <typename Record>
void append_records(std::vector<Record>& records, const std::vector<Record>& more, uint32_t first_corner) {
    records.insert(records.end(), more.begin(), more.end());
    for (Record& record : std::span(records).last(more.size())) record.corner += first_corner;
}

void link_rings(Group& group) {
    for (const Group::Corner& corner : group.corners) ++group.points[corner.point].ring_size;
    uint32_t end = 0;
    for (Group::Node& point : group.points) point.ring_start = end += point.ring_size;
    // Each collapse adds a run.
    group.rings.reserve(size_t{2} * end);
    group.rings.resize(end);
    for (uint32_t corner = 0; corner < end; ++corner)
        group.rings[--group.points[group.corners[corner].point].ring_start] = static_cast<Index>(corner);
}

// The number that each corner has among those of the triangles that are left.
struct Renumbering {
    std::vector<Index> triangles;

    explicit Renumbering(const Group& group) : triangles(group.removed.size()) {
        Index count = 0;
        for (size_t i = 0; i < triangles.size(); ++i) {
            triangles[i] = count;
            count += 1 - group.removed[i];
        }
    }

    uint32_t operator()(uint32_t corner) const { return 3 * triangles[corner / 3] + corner % 3; }
};

} // namespace

void Group::remove_point(uint32_t point) {
    for (const Index corner : ring_of(point)) {
        triangle_count -= 1 - removed[corner / 3];
        removed[corner / 3] = 1;
    }
    points[point].ring_size = 0;
}

void Group::merge(Index from, Index to) {
    const size_t start = rings.size();
    rings.resize(start + points[from].ring_size + points[to].ring_size);
    Index* end = &rings[start];
    for (const Index number : ring_of(from)) {
        Corner& corner = corners[number];
        if (corner.next != to && corner.previous != to) {
            corner.point = corners[next_corner(number)].previous = corners[previous_corner(number)].next = to;
            *end++ = number;
            continue;
        }
        removed[number / 3] = 1;
        --triangle_count;
        Node& third = points[corner.other_than(to)];
        Index* entry = &rings[third.ring_start];
        const Index last = entry[--third.ring_size];
        while (*entry / 3 != number / 3) ++entry;
        *entry = last;
    }
    for (const Index number : ring_of(to)) {
        *end = number;
        end += 1 - removed[number / 3];
    }
    points[to].ring_start = static_cast<uint32_t>(start);
    points[to].ring_size = static_cast<Index>(end - &rings[start]);
    points[from].ring_size = 0;
    merged.join(from, to);
}

Group gather_group(const std::vector<LooseCluster>& clusters, std::span<const Item> members,
                   std::vector<SourceUse>& uses, bool has_uvts) {
    assert(members.size() <= kGroupClusters);
    Group group;
    for (const Item& member : members) group.triangle_count += clusters[member.index].corners.size() / 3;
    group.points.reserve(members.size() * kClusterVertices);
    group.corners.resize(3 * group.triangle_count);
    group.uvts.resize(has_uvts ? group.corners.size() : 0);
    group.error_samples.reserve(2 * group.triangle_count);
    Index number = 0;
    for (const Item& member : members) {
        const LooseCluster& cluster = clusters[member.index];
        const std::array points = add_points(group, cluster, uses);
        append_records(group.error_samples, cluster.error_samples, number);
        append_records(group.cover_losses, cluster.cover_losses, number);
        for (size_t i = 0; has_uvts && i < cluster.corners.size(); ++i)
            group.uvts[number + i] = cluster.vertices[cluster.corners[i]].uvt;
        for (size_t i = 0; i < cluster.corners.size(); i += 3) {
            const Index a = points[cluster.corners[i]];
            const Index b = points[cluster.corners[i + 1]];
            const Index c = points[cluster.corners[i + 2]];
            group.corners[number++] = {a, b, c};
            group.corners[number++] = {b, c, a};
            group.corners[number++] = {c, a, b};
        }
        group.bounds.add(cluster.bounds);
    }
    for (const Group::Node& point : group.points) uses[point.source].point = kNone;
    link_rings(group);
    group.removed.resize(group.triangle_count);
    group.merged = DisjointSets(group.points.size());
    return group;
}

std::vector<LooseCluster> split_group(Group group) {
    const Renumbering renumbered(group);
    Triangles mesh{.indices = std::vector<uint32_t>(3 * group.triangle_count)};
    mesh.vertices.reserve(group.points.size());
    for (uint32_t point = 0; point < group.points.size(); ++point) {
        const Group::Node& node = group.points[point];
        const size_t first = mesh.vertices.size();
        for (const Index corner : group.ring_of(point)) {
            const glm::vec3 uvt = group.uvts.empty() ? glm::vec3(0) : group.uvts[corner];
            size_t vertex = first;
            while (vertex < mesh.vertices.size() && !group.uvts.empty() && mesh.vertices[vertex].uvt != uvt) ++vertex;
            if (vertex == mesh.vertices.size())
                mesh.vertices.emplace_back() = {node.position, uvt, node.source, node.growth};
            mesh.indices[renumbered(corner)] = static_cast<uint32_t>(vertex);
        }
    }

    const auto renumber = [&](auto& records) {
        for (auto& record : records) {
            assert(!group.removed[record.corner / 3]);
            record.corner = renumbered(record.corner);
        }
    };
    renumber(group.error_samples);
    renumber(group.cover_losses);
    return split_into_clusters(mesh, group.error_samples, group.cover_losses);
}

} // namespace gnomon::lod
