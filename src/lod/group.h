// Neighbouring clusters, joined into one surface while they are simplified.
#pragma once

#include "lod/partition.h"
#include "lod/split.h"

namespace gnomon::lod {

// What the groups of one level know of each source vertex.
struct SourceUse {
    uint32_t group = kNone;
    uint32_t point = kNone; // in the group being gathered
    bool shared = false;    // by several groups
};

struct Group {
    struct Node {
        Point position;
        uint32_t source;
        bool locked; // another group has it too
        uint32_t first_corner = kNone;
    };

    struct Corner {
        uint32_t point;
        uint32_t next_at_point;
        glm::vec3 uvt;
    };

    std::vector<Node> points;
    std::vector<Corner> corners;
    std::vector<uint8_t> removed; // for each triangle
    std::vector<ErrorSample> error_samples;
    std::vector<CoverLoss> cover_losses;
    DisjointSets merged; // leads from a point to the one that it was collapsed into
    Bounds bounds;
    size_t triangle_count = 0; // not removed

    Point position_at(uint32_t corner) const { return points[corners[corner].point].position; }

    void remove_triangle_at(uint32_t corner) {
        triangle_count -= removed[corner / 3] ? 0 : 1;
        removed[corner / 3] = 1;
    }

    // Stops, and returns true, as soon as `test` does.
    template <typename Test>
    bool any_corner_at(uint32_t point, Test test) const {
        for (uint32_t corner = points[point].first_corner; corner != kNone; corner = corners[corner].next_at_point) {
            if (!removed[corner / 3] && test(corner)) return true;
        }
        return false;
    }

    template <typename Visit>
    void for_corners_at(uint32_t point, Visit visit) const {
        any_corner_at(point, [&](uint32_t corner) {
            visit(corner);
            return false;
        });
    }
};

Group gather_group(const std::vector<LooseCluster>& clusters, std::span<const Item> members,
                   std::vector<SourceUse>& uses);

// The error samples and the losses must be at corners of triangles that are left.
std::vector<LooseCluster> split_group(const Group& group);

} // namespace gnomon::lod
