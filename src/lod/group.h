// Neighbouring clusters, joined into one surface while they are simplified.
#pragma once

#include "lod/partition.h"
#include "lod/split.h"

#include <limits>

namespace gnomon::lod {

// What the groups of one level know of each source vertex.
struct SourceUse {
    uint32_t group = 0;     // the last that has it
    uint32_t point = kNone; // in the group being gathered
    bool shared = false;    // by several groups
};

// Large groups have little border to lock, and small ones follow a local light's distance closely.
constexpr size_t kGroupClusters = 32;

struct Group {
    // Of a point or a corner. Short, so that more of a group stays in the processor's cache.
    using Index = uint16_t;
    static_assert(kGroupClusters * kClusterTriangles * 3 <= std::numeric_limits<Index>::max());

    struct Node {
        Point position;
        uint32_t source;
        float growth; // as in Vertex
        uint32_t ring_start = 0;
        Index ring_size = 0;
        bool locked; // another group has it too
    };

    struct Corner {
        Index point;
        Index next; // the points at the triangle's other corners
        Index previous;

        size_t count_of(Index neighbour) const { return (next == neighbour ? 1 : 0) + (previous == neighbour ? 1 : 0); }
        Index other_than(Index neighbour) const { return next ^ previous ^ neighbour; }
    };

    std::vector<Node> points;
    std::vector<Corner> corners;
    std::vector<glm::vec3> uvts;  // for each corner, or none
    std::vector<Index> rings;     // a run for each point: its corners in the triangles that are left
    std::vector<uint8_t> removed; // for each triangle
    std::vector<ErrorSample> error_samples;
    std::vector<CoverLoss> cover_losses;
    DisjointSets merged; // leads from a point to the one that it was collapsed into
    Bounds bounds;
    size_t triangle_count = 0; // not removed

    const Point& position_of(uint32_t point) const { return points[point].position; }
    const Point& position_at(uint32_t corner) const { return position_of(corners[corner].point); }

    std::span<const Index> ring_of(uint32_t point) const {
        return {rings.data() + points[point].ring_start, points[point].ring_size};
    }

    // With every triangle that it is in. Leaves the rings of their other points to the caller.
    void remove_point(uint32_t point);

    // Removes the triangles that have both points, and hands the rest of those at `from` to `to`.
    void merge(Index from, Index to);
};

Group gather_group(const std::vector<LooseCluster>& clusters, std::span<const Item> members,
                   std::vector<SourceUse>& uses, bool has_uvts);

// The error samples and the losses must be at corners of triangles that are left.
std::vector<LooseCluster> split_group(Group group);

} // namespace gnomon::lod
