// A part is a piece of a mesh that is joined to no other: a leaf, a card, a shingle.
#pragma once

#include "lod/partition.h"
#include "lod/triangles.h"

namespace gnomon::lod {

struct Part {
    Point centre{0};   // of its area
    Point facing{0};   // the mean of its normals, which is short if it is shut
    glm::dmat3 lie{0}; // the mean of its normals' outer products, which is the same for parallel parts
    double area = 0;
    double radius = 0;

    // First add everything, then average, and then reach every corner.
    void add(Point a, Point b, Point c);
    void add(const Part& other);
    void average(Point any_corner);
    void reach(Point corner, double beyond = 0) { radius = std::max(radius, glm::distance(corner, centre) + beyond); }
};

// Takes out the items whose parts were *laid*, as shingles are: only their places make them a roof. The rest lie at
// random, and anything that keeps their area keeps their cover.
void drop_laid_parts(std::vector<Item>& items, std::span<const Part> parts, bool has_uvts);

} // namespace gnomon::lod
