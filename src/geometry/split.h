// Cuts triangles into clusters.
#pragma once

#include "geometry/bounds.h"
#include "geometry/records.h"
#include "geometry/triangles.h"

namespace gnomon::lod {

// A point of the host's surface, from which simplified ones are measured.
struct Witness {
    glm::vec3 position;
    uint32_t corner; // one close by: three times a triangle's number, plus 0, 1 or 2
};

// A cluster before it is packed. records.h explains the errors and spheres.
struct LooseCluster {
    std::vector<Vertex> vertices;
    std::vector<uint8_t> corners;
    std::vector<Witness> witnesses;
    Bounds bounds;
    uint32_t level = 0;
    float own_error = 0;
    float coarser_error = kNoCoarser;
    LodSpheres spheres{};
};

// Leaves the levels, errors and spheres to the caller. Small islands are kept whole.
std::vector<LooseCluster> split_into_clusters(const Triangles& mesh, const std::vector<Witness>& witnesses);

} // namespace gnomon::lod
