// Cuts triangles into clusters.
#pragma once

#include "base/bounds.h"
#include "lod/records.h"
#include "lod/triangles.h"

#include <array>

namespace gnomon::lod {

// A point of the host's surface, from which simplified ones are measured.
struct ErrorSample {
    glm::vec3 position;
    uint32_t corner; // one close by: three times a triangle's number, plus 0, 1 or 2
};

constexpr size_t kCoverDirections = 6;

// How much light some triangles stop: their area, and twice that of their shadows in a few directions.
struct CoverAreas {
    double whole = 0;
    std::array<double, kCoverDirections> sides{};

    bool operator==(const CoverAreas&) const = default;

    void operator+=(const CoverAreas& other) {
        whole += other.whole;
        for (size_t i = 0; i < kCoverDirections; ++i) sides[i] += other.sides[i];
    }
};

// What simplifying has taken from the surface round a corner. A gain is negative.
struct CoverLoss {
    CoverAreas areas;
    uint32_t corner;
};

// A cluster before it is packed. records.h explains the errors and spheres.
struct LooseCluster {
    std::vector<Vertex> vertices;
    std::vector<uint8_t> corners;
    std::vector<ErrorSample> error_samples;
    std::vector<CoverLoss> cover_losses;
    Bounds bounds;
    uint32_t level = 0;
    float own_error = 0;
    float coarser_error = kNoCoarser;
    LodSpheres spheres{};
};

// Leaves the levels, errors and spheres to the caller. Small islands are kept whole.
std::vector<LooseCluster> split_into_clusters(const Triangles& mesh, const std::vector<ErrorSample>& error_samples,
                                              const std::vector<CoverLoss>& cover_losses);

} // namespace gnomon::lod
