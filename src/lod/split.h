// Cuts triangles into clusters.
#pragma once

#include "base/bounds.h"
#include "lod/records.h"
#include "lod/triangles.h"

namespace gnomon::lod {

// A point of the host's surface, from which simplified ones are measured.
struct ErrorSample {
    glm::vec3 position;
    uint32_t corner; // one close by: three times a triangle's number, plus 0, 1 or 2
};

// A cluster before it is packed. records.h explains the errors and spheres.
struct LooseCluster {
    std::vector<Vertex> vertices;
    std::vector<uint8_t> corners;
    std::vector<ErrorSample> error_samples;
    Bounds bounds;
    uint32_t level = 0;
    float own_error = 0;
    float coarser_error = kNoCoarser;
    LodSpheres spheres{};
};

// Leaves the levels, errors and spheres to the caller. Small islands are kept whole.
std::vector<LooseCluster> split_into_clusters(const Triangles& mesh, const std::vector<ErrorSample>& error_samples);

} // namespace gnomon::lod
