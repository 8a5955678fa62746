// The host's triangles, checked and welded.
#pragma once

#include <gnomon/gnomon.h>

#include <glm/glm.hpp>

#include <vector>

namespace gnomon::lod {

constexpr uint32_t kNone = ~0U;

struct Vertex {
    glm::vec3 position;
    glm::vec2 uv;
    // The number of one of the host's vertices. The two sides of a UV seam share it, and simplification keeps it.
    uint32_t source;
};

struct Triangles {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
};

// Leaves out triangles that repeat a vertex or another triangle. Fails as build_clusters() does.
Triangles read_triangles(const GnomonGeometryDesc& desc);

} // namespace gnomon::lod
