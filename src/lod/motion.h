// How the host's vertices may move, which limits what simplifying may do with them.
#pragma once

#include "lod/records.h"
#include "lod/triangles.h"

#include <array>
#include <span>

namespace gnomon::lod {

// A vertex's joints, the heaviest first. Those with no weight repeat the first.
struct Influences {
    std::array<uint16_t, kMostInfluences> joints{};
    std::array<uint16_t, kMostInfluences> weights{}; // sum to kWholeWeight
};

// Its lists are by source.
struct Motion {
    enum class Kind : uint8_t {
        rigid,
        skinned,
        free, // the positions come from the host's buffer
    };

    Kind kind = Kind::rigid;
    std::vector<Influences> influences;
    // In a free mesh, a part that grows is drawn out from one of its own vertices. kNone: the part must not grow.
    std::vector<uint32_t> anchors;
    std::vector<glm::vec3> pivots; // where each one's anchor is at rest

    // How far a pose may take the surface between two neighbours from a straight line, as a share of their distance.
    double slack_between(uint32_t source, uint32_t other) const;

    void find_anchors(const Triangles& mesh);

    // Whether the source's part is known not to be one of the faces of a surface.
    bool is_apart(uint32_t source) const { return kind != Kind::free || anchors[source] != kNone; }

    // For a mesh of whole parts, whose sources are places in that list. Its anchors are still numbered as here.
    Motion of_sources(std::span<const uint32_t> sources) const;
};

// Fails on a joint that is out of range, and on weights that are not finite, are negative or are all zero.
Motion read_motion(const GnomonGeometryDesc& desc);

} // namespace gnomon::lod
