// Closes the seams of a surface that is shut to the eye but not by its indices. Left open, their two sides would be
// simplified and rounded apart, and light would come through.
#pragma once

#include "lod/triangles.h"

namespace gnomon::lod {

// Moves border vertices that differ only by rounding onto one another. False if there were none; otherwise the mesh
// needs welding again.
bool gather_near_vertices(Triangles& mesh);

// Splits each border edge at the vertices of the border that runs along it.
void split_t_junctions(Triangles& mesh);

} // namespace gnomon::lod
