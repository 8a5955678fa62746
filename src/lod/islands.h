// Thins out heaps of small parts, such as leaves. Collapsing their edges would wear them away, so instead one of a few
// neighbours grows to the area of them all. Cook et al., "Stochastic Simplification of Aggregate Detail".
// That keeps the cover only of parts that lie at random, so those that were laid, such as shingles, all stay.
#pragma once

#include "lod/group.h"
#include "lod/motion.h"
#include "lod/parts.h"

namespace gnomon::lod {

class Islands {
public:
    Islands(Group& group, const Motion& motion, bool has_uvts);

    // For each point, the cost beyond which a collapse would take too much of its island's area.
    std::vector<double> collapse_limits() const;

    // A distance, as a collapse's is. Infinite when nothing is left to thin.
    double next_cost() const;
    double worst_cost() const { return thinned_ == 0 ? 0 : merge_groups_[thinned_ - 1].cost; }

    // Removes all but one of the cheapest merge group.
    void thin_next();

    // Of the islands that were removed.
    void drop_error_samples();

    // Grows those that stayed, but hardly beyond `room`: every instance is culled by the bounds of all its levels.
    void grow(const Bounds& room);

private:
    struct Island {
        Bounds bounds;
        Point pivot{0}; // that it grows from
        uint32_t triangles = 0;
        uint32_t first_point = kNone;
        bool locked = false;
        bool removed = false;
        double growth = 1;
    };

    // Neighbours of about one size. The first stays.
    struct MergeGroup {
        std::span<Item> members;
        double growth;
        double cost;
    };

    void measure_islands();
    void form_merge_groups();
    MergeGroup merge_group_of(std::span<Item> members) const;

    Group& group_;
    const Motion& motion_;
    std::vector<Island> islands_;
    std::vector<Part> parts_;              // for each island
    std::vector<uint32_t> island_of_;      // for each point
    std::vector<uint32_t> next_in_island_; // likewise
    std::vector<Item> free_islands_;
    std::vector<MergeGroup> merge_groups_; // cheapest first
    size_t thinned_ = 0;
};

} // namespace gnomon::lod
