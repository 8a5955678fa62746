// The host's triangles, checked and welded.
#pragma once

#include <gnomon/gnomon.h>

#include "base/glm.h"

#include <cstddef>
#include <cstring>
#include <vector>

namespace gnomon::lod {

constexpr uint32_t kNone = ~0U;

// Doubles, because squared areas overflow a float and quadrics cancel in one.
using Point = glm::dvec3;

inline double squared(Point v) {
    return glm::dot(v, v);
}

inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

inline uint32_t previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

struct Vertex {
    glm::vec3 position;
    glm::vec3 uvt; // what the alpha test needs: the UV, and the transparency, which is 1 less the vertex's alpha
    // The number of one of the host's vertices. The two sides of a UV seam share it, and simplification keeps it.
    uint32_t source;
    float growth = 1; // of its part, where that stands for several
};

struct Triangles {
    std::vector<Vertex> vertices;
    std::vector<uint32_t> indices;
    double moved = 0; // how far closing its seams has taken the surface from the host's
};

inline bool is_alpha_tested(const GnomonGeometryDesc& desc) {
    return desc.uvs || desc.alphas;
}

inline bool is_one_sided(const GnomonGeometryDesc& desc) {
    return (desc.flags & GNOMON_GEOMETRY_ONE_SIDED) != 0;
}

// An element of one of the host's arrays, which need not be aligned.
template <typename Value>
Value read(const void* base, size_t index, size_t stride) {
    Value value;
    std::memcpy(&value, static_cast<const std::byte*>(base) + index * stride, sizeof value);
    return value;
}

struct Motion;

// Leaves out triangles that repeat a vertex or another triangle. Fails as build_clusters() does.
Triangles read_triangles(const GnomonGeometryDesc& desc, const Motion& motion);

} // namespace gnomon::lod
