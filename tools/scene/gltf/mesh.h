// Primitives as triangle lists.
#pragma once

#include "scene/gltf/material.h"

namespace gnomon::tools::gltf {

// Adds a mesh to the scene for each primitive that has triangles to show, and returns their indices.
std::vector<uint32_t> read_primitives(Document& document, int mesh, MaterialReader& materials, Limits& limits,
                                      Scene& scene);

} // namespace gnomon::tools::gltf
