// Makes every read that a shader can make of a mesh, with the shaders' own 32-bit arithmetic. It follows
// scene/meshes.glsl, scene/poses.glsl and raster/splats.glsl, and shares no code with the checks that it tests.
#pragma once

#include "lod/clusters.h"

namespace gnomon::tools::fuzz {

// Throws std::logic_error on a read outside the mesh, the joints or the host's positions, on a shift or a loop that is
// too long, and on a number that is not finite.
void walk_as_shaders_do(const ClusteredMesh& mesh, uint32_t host_vertices);

} // namespace gnomon::tools::fuzz
