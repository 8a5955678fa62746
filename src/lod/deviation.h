// Measures how far a simplified surface is from the host's. Quadrics only rank collapses: they know nothing of earlier
// levels, and their planes have no edges.
#pragma once

#include "lod/group.h"

namespace gnomon::lod {

double squared_distance_to_triangle(Point point, Point a, Point b, Point c);

// The greatest distance from a corner of the group, or the middle of an edge, to the triangles that it had earlier.
// Takes quadratic time.
double measure_bulge(const Group& group, std::span<const Point> earlier);

// The greatest distance from an error sample to the group's triangles, or `at_least`. Moves each sample to a corner of
// a triangle that is left, and keeps only the furthest few of each triangle, so that the whole build stays linear.
double measure_deviation(Group& group, double at_least);

} // namespace gnomon::lod
