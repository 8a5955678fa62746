// Measures how far a simplified surface is from the host's. Quadrics only rank collapses: they know nothing of earlier
// levels, and their planes have no edges.
#pragma once

#include "lod/group.h"

#include <limits>

namespace gnomon::lod {

double squared_distance_to_triangle(const Point& point, const Point& a, const Point& b, const Point& c);

struct Nearest {
    double squared_distance = std::numeric_limits<double>::infinity();
    uint32_t triangle = kNone;
};

// A quick guess at the nearest of some triangles, were these corners of theirs at `hub`: one that `point` lies straight
// over. It may find none.
Nearest triangle_under(const Group& group, std::span<const Group::Index> corners, const Point& hub, const Point& point);

// The greatest distance from a corner of the group, or the middle of an edge, to the triangles that it had earlier, or
// `at_least`. Takes quadratic time.
double measure_bulge(const Group& group, std::span<const Point> earlier, double at_least);

// The greatest distance from an error sample to the group's triangles, or `at_least`. Moves each sample to a corner of
// a triangle that is left, and keeps only the furthest few of each triangle, so that the whole build stays linear.
double measure_deviation(Group& group, double at_least);

} // namespace gnomon::lod
