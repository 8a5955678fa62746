// Keeps account of the light that collapses let through. A wire, or the web between two holes, can wear away while no
// point of it moves far, and a thousand of them still cast a shadow where each is thinner than a texel.
#pragma once

#include "lod/group.h"

namespace gnomon::lod {

// The triangles round an edge that is to be collapsed.
struct Fan {
    uint32_t from = kNone; // this point goes
    uint32_t to = kNone;
    std::span<const Group::Index> staying; // the corners at `from`, and then those at `to`
    std::span<const Group::Index> going;   // corners at `from`
    size_t staying_at_from = 0;

    std::span<const Group::Index> at_from() const { return staying.first(staying_at_from); }
    std::span<const Group::Index> at_to() const { return staying.subspan(staying_at_from); }
};

struct WholeMesh {
    Bounds bounds;
    double area = 0;

    double size() const { return glm::distance(bounds.low, bounds.high); }
};

class Cover {
public:
    Cover(Group& group, const WholeMesh& mesh);

    // Takes up a collapse, which the next three calls are about. False if it is inside a broad surface, and so cannot
    // change the cover.
    bool consider(const Fan& fan, bool at_border);

    // Of collapsing to `position`: an error at which the outline of the whole mesh would lose as large a share.
    double cost_at(const Point& position) const;

    // A place near `position` that keeps the area. Lindstrom and Turk, "Fast and Memory Efficient Polygonal
    // Simplification", do so for volume.
    Point balanced(Point position) const;

    // Before the group itself changes.
    void collapse_to(const Point& position);

    // Hands the losses on to the next level.
    void store_losses();

private:
    // The part of the surface that a point stands for.
    struct Patch {
        Point facing{0}; // the sum of its normals, by area
        double area = 0;
    };

    // The side of a triangle that does not move.
    struct Rim {
        Point start;
        Point half_side;

        // Its length is the area.
        Point normal_with(Point apex) const { return glm::cross(half_side, apex - start); }
    };

    struct Measure {
        CoverAreas areas;
        double overturned = 0; // of a sheet: the area that faces against it
    };

    Rim rim_opposite(uint32_t corner) const;
    Measure measure(std::span<const Rim> rims, const Point& apex) const;

    Group& group_;
    Bounds room_;
    double mesh_size_;
    double most_cost_;
    std::vector<Patch> patches_;   // for each point
    std::vector<CoverAreas> lost_; // likewise, in all levels so far

    // Of the collapse being considered.
    uint32_t from_ = kNone;
    uint32_t to_ = kNone;
    std::vector<Rim> rims_;
    bool is_exposed_ = false;
    bool is_wire_ = false; // otherwise a sheet,
    Point sheet_normal_{0};
    CoverAreas owed_{};     // what the fan covers now, and what its two ends have lost
    double overturned_ = 0; // the area that faces against the sheet already
};

} // namespace gnomon::lod
