#include "lod/motion.h"

#include "base/failure.h"
#include "lod/first_alike.h"
#include "lod/partition.h"

#include <cmath>

namespace gnomon::lod {
namespace {

// A fold through 60 degrees, at a vertex that has gone.
constexpr double kMostSlack = 0.5;

struct Weighted {
    double weight;
    uint16_t joint;
};

std::array<Weighted, kMostInfluences> read_vertex(const GnomonGeometryDesc& desc, uint32_t vertex) {
    const auto weights = read<std::array<float, kMostInfluences>>(desc.weights, vertex, desc.weight_stride);
    const void* const joints = static_cast<const std::byte*>(desc.joints) + size_t{vertex} * desc.joint_stride;
    std::array<Weighted, kMostInfluences> found{};
    for (uint32_t i = 0; i < kMostInfluences; ++i) {
        const uint16_t joint = desc.joint_size == 1 ? read<uint8_t>(joints, i, 1) : read<uint16_t>(joints, i, 2);
        GNOMON_REQUIRE(std::isfinite(weights[i]) && weights[i] >= 0,
                       "weights[%u][%u] is %g; it must be finite and not negative", vertex, i, weights[i]);
        // Exporters leave anything beside a weight of zero.
        GNOMON_REQUIRE(joint < desc.joint_count || weights[i] == 0, "joints[%u][%u] is %u, but joint_count is %u",
                       vertex, i, joint, desc.joint_count);
        found[i] = {weights[i], joint};
    }
    return found;
}

Influences read_influences(const GnomonGeometryDesc& desc, uint32_t vertex) {
    std::array<Weighted, kMostInfluences> found = read_vertex(desc, vertex);
    std::ranges::sort(found, {}, [](const Weighted& one) { return std::pair(-one.weight, one.joint); });
    double sum = 0;
    for (const Weighted& one : found) sum += one.weight;
    GNOMON_REQUIRE(sum > 0, "weights[%u] are all zero", vertex);

    Influences influences{.joints = {found[0].joint}, .weights = {kWholeWeight}};
    for (size_t i = 1; i < kMostInfluences; ++i) {
        influences.weights[i] = static_cast<uint16_t>(std::lround(found[i].weight / sum * kWholeWeight));
        influences.joints[i] = found[influences.weights[i] != 0 ? i : 0].joint;
        influences.weights[0] -= influences.weights[i];
    }
    return influences;
}

uint32_t weight_of(const Influences& influences, uint16_t joint) {
    uint32_t weight = 0;
    for (size_t i = 0; i < kMostInfluences; ++i) weight += influences.joints[i] == joint ? influences.weights[i] : 0;
    return weight;
}

} // namespace

double Motion::slack_between(uint32_t source, uint32_t other) const {
    if (kind != Kind::skinned) return kind == Kind::free ? kMostSlack : 0;
    const Influences& own = influences[source];
    uint32_t common = 0;
    for (size_t i = 0; i < kMostInfluences && own.weights[i] != 0; ++i)
        common += std::min<uint32_t>(own.weights[i], weight_of(influences[other], own.joints[i]));
    // Weights that change slowly do so over a long way, and the joint's lever is as long.
    return kMostSlack * std::sqrt(std::max(1 - static_cast<double>(common) / kWholeWeight, 0.0));
}

// A free mesh is not welded, so parts that touch may be the faces of one surface, which thinning would open.
void Motion::find_anchors(const Triangles& mesh) {
    DisjointSets parts(mesh.vertices.size());
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
        parts.join({mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
    const std::vector<uint32_t> first = first_alike(mesh.vertices.size(), [&](uint32_t i) {
        return std::bit_cast<std::array<uint32_t, 3>>(mesh.vertices[i].position);
    });
    std::vector<bool> touches(first.size());
    for (uint32_t i = 0; i < first.size(); ++i) {
        if (parts.find(i) != parts.find(first[i])) touches[parts.find(i)] = touches[parts.find(first[i])] = true;
    }
    for (uint32_t i = 0; i < first.size(); ++i) {
        anchors.push_back(touches[parts.find(i)] ? kNone : parts.find(i));
        pivots.push_back(mesh.vertices[parts.find(i)].position);
    }
}

Motion Motion::of_sources(std::span<const uint32_t> sources) const {
    const auto picked = [&]<typename Value>(const std::vector<Value>& all) {
        std::vector<Value> some(all.empty() ? 0 : sources.size());
        for (size_t i = 0; i < some.size(); ++i) some[i] = all[sources[i]];
        return some;
    };
    return {kind, picked(influences), picked(anchors), picked(pivots)};
}

Motion read_motion(const GnomonGeometryDesc& desc) {
    if (!desc.joints) return {(desc.flags & GNOMON_GEOMETRY_DEFORMS) != 0 ? Motion::Kind::free : Motion::Kind::rigid};
    Motion motion{.kind = Motion::Kind::skinned, .influences = std::vector<Influences>(desc.vertex_count)};
    for (uint32_t i = 0; i < desc.vertex_count; ++i) motion.influences[i] = read_influences(desc, i);
    return motion;
}

} // namespace gnomon::lod
