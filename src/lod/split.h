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

// How much light some triangles stop: their area, and twice that of their shadows in six directions.
struct CoverAreas {
    double whole = 0;
    glm::dvec3 sides{0};
    glm::dvec3 mirrored_sides{0};

    bool operator==(const CoverAreas&) const = default;

    void operator+=(const CoverAreas& other) {
        whole += other.whole;
        sides += other.sides;
        mirrored_sides += other.mirrored_sides;
    }

    CoverAreas operator-(const CoverAreas& other) const {
        return {whole - other.whole, sides - other.sides, mirrored_sides - other.mirrored_sides};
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
    std::vector<glm::vec3> normals; // if it has these, its vertices are splats, and it has no corners
    std::vector<ErrorSample> error_samples;
    std::vector<CoverLoss> cover_losses;
    Bounds bounds;
    uint32_t level = 0;
    float own_error = 0;
    float coarser_error = kNoCoarser;
    LodSpheres spheres{};
    glm::vec2 splat_areas{0};
    float part_width = 0; // as in Scatter
    uint32_t kind = kSurfaceCluster;
    bool is_opaque = false; // whatever the mask
};

// Leaves the levels, errors and spheres to the caller. Small islands are kept whole.
std::vector<LooseCluster> split_into_clusters(const Triangles& mesh, const std::vector<ErrorSample>& error_samples,
                                              const std::vector<CoverLoss>& cover_losses);

} // namespace gnomon::lod
