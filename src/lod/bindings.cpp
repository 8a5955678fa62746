#include "lod/bindings.h"

#include "lod/bit_writer.h"

#include <algorithm>
#include <bit>

namespace gnomon::lod {
namespace {

void write_joints(const LooseCluster& cluster, const Motion& motion, std::vector<uint32_t>& words) {
    std::vector<uint32_t> table;
    uint32_t count = 1;
    for (const Vertex& vertex : cluster.vertices) {
        const Influences& influences = motion.influences[vertex.source];
        for (uint32_t i = 0; i < kMostInfluences && influences.weights[i] != 0; ++i) {
            count = std::max(count, i + 1);
            if (std::ranges::find(table, influences.joints[i]) == table.end()) table.push_back(influences.joints[i]);
        }
    }
    const auto index_bits = static_cast<uint32_t>(std::bit_width(table.size() - 1));
    words.push_back(pack_bindings(index_bits, count, static_cast<uint32_t>(table.size())));
    words.insert(words.end(), table.begin(), table.end());
    BitWriter writer(words);
    for (size_t vertex = 0; vertex < cluster.vertices.size(); vertex += cluster.kind == kCardCluster ? 4 : 1) {
        const Influences& influences = motion.influences[cluster.vertices[vertex].source];
        for (uint32_t i = 0; i < count; ++i) {
            writer.write(static_cast<uint32_t>(std::ranges::find(table, influences.joints[i]) - table.begin()),
                         index_bits);
            if (i + 1 < count) writer.write(influences.weights[i], kWeightBits);
        }
    }
}

void write_sources(const LooseCluster& cluster, const Motion& motion, std::vector<uint32_t>& words) {
    const auto has_grown = [](const Vertex& vertex) { return vertex.growth != 1; };
    const auto anchor_of = [&](const Vertex& vertex) {
        return has_grown(vertex) ? motion.anchors[vertex.source] : vertex.source;
    };
    uint32_t least = kNone;
    uint32_t greatest = 0;
    for (const Vertex& vertex : cluster.vertices) {
        least = std::min({least, vertex.source, anchor_of(vertex)});
        greatest = std::max({greatest, vertex.source, anchor_of(vertex)});
    }
    const auto index_bits = static_cast<uint32_t>(std::bit_width(greatest - least));
    const bool has_anchors = std::ranges::any_of(cluster.vertices, has_grown);
    words.insert(words.end(), {pack_bindings(index_bits, has_anchors ? 2 : 1, 1), least});
    BitWriter writer(words);
    for (const Vertex& vertex : cluster.vertices) {
        writer.write(vertex.source - least, index_bits);
        if (!has_anchors) continue;
        writer.write(anchor_of(vertex) - least, index_bits);
        writer.write(std::bit_cast<uint32_t>(vertex.growth), 32);
    }
}

} // namespace

void write_bindings(const LooseCluster& cluster, const Motion& motion, std::vector<uint32_t>& words) {
    if (motion.kind == Motion::Kind::skinned) write_joints(cluster, motion, words);
    if (motion.kind == Motion::Kind::free) write_sources(cluster, motion, words);
}

} // namespace gnomon::lod
