#include "lod/split.h"

#include "lod/partition.h"

#include <array>
#include <utility>

namespace gnomon::lod {
namespace {

constexpr uint32_t kMostBundledTriangles = 32;
// Longer runs are cut by their triangles alone, which saves counting their vertices.
constexpr size_t kMostCountedTriangles = 1280;
// In each cluster, since both halves get the vertices on a cut, unless it runs between islands.
constexpr size_t kSpareVertices = 10;

// An item for each triangle. Those of a small island share a centre and a bundle.
std::vector<Item> triangle_items(const Triangles& mesh) {
    const std::vector<uint32_t>& indices = mesh.indices;
    DisjointSets islands(mesh.vertices.size());
    for (size_t i = 0; i < indices.size(); i += 3) islands.join({indices[i], indices[i + 1], indices[i + 2]});
    std::vector<uint32_t> sizes(mesh.vertices.size());
    std::vector<Item> items(indices.size() / 3);
    for (uint32_t i = 0; i < items.size(); ++i) ++sizes[items[i].bundle = islands.find(indices[size_t{i} * 3])];

    for (uint32_t i = 0; i < items.size(); ++i) {
        const uint32_t* corners = &indices[size_t{i} * 3];
        const uint32_t island = items[i].bundle;
        const glm::vec3 a = mesh.vertices[corners[0]].position;
        const glm::vec3 b = mesh.vertices[corners[1]].position;
        const glm::vec3 c = mesh.vertices[corners[2]].position;
        // The middle of the box is the same for both halves of a quad, so cuts through a grid are straight.
        const glm::vec3 middle = 0.5F * glm::min(a, glm::min(b, c)) + 0.5F * glm::max(a, glm::max(b, c));
        items[i] = sizes[island] <= kMostBundledTriangles ? Item{mesh.vertices[island].position, i, island}
                                                          : Item{middle, i, kNone};
    }
    return items;
}

class Splitter {
public:
    explicit Splitter(const Triangles& mesh)
        : mesh_(mesh), visits_(mesh.vertices.size()), numbers_(mesh.vertices.size()) {}

    // `is_smooth`: they are part of a run that has vertices to spare.
    void split(std::span<Item> items, std::vector<std::span<Item>>& runs, bool is_smooth = false) {
        size_t parts = (items.size() + kClusterTriangles - 1) / kClusterTriangles;
        const bool counts = items.size() <= (is_smooth ? kClusterTriangles : kMostCountedTriangles);
        const size_t vertices = counts ? count_vertices(items) : 0;
        if (counts) is_smooth = 3 * vertices < 2 * items.size();
        const size_t planned = kClusterVertices - (!items.empty() && items[0].bundle != kNone ? 2 : kSpareVertices);
        if (vertices > kClusterVertices) parts = std::max(parts, (vertices + planned - 1) / planned);
        if (parts == 1) runs.push_back(items);
        if (parts <= 1) return;

        size_t count = items.size() * (parts / 2) / parts;
        bisect(items, count);
        if (const uint32_t bundle = items[count].bundle; bundle != kNone) {
            const std::span<Item> before = items.first(count);
            const auto end =
                std::partition(before.begin(), before.end(), [&](const Item& item) { return item.bundle != bundle; });
            if (end != before.begin()) count = static_cast<size_t>(end - before.begin());
        }
        split(items.first(count), runs, is_smooth);
        split(items.subspan(count), runs, is_smooth);
    }

    LooseCluster cluster_of(std::span<const Item> items) {
        LooseCluster cluster;
        cluster.corners.resize(3 * items.size());
        uint8_t* corner = cluster.corners.data();
        // The last is written and never kept.
        std::array<uint32_t, kClusterVertices + 1> vertices;
        uint32_t count = 0;
        // Numbers run on from cluster to cluster, so taking this from an earlier one wraps round to a large one.
        const uint32_t first = numbered_;
        for (const Item& item : items) {
            for (const uint32_t vertex : corners_of(item)) {
                const uint32_t number = std::min(numbers_[vertex] - first, count);
                numbers_[vertex] = first + number;
                vertices[count] = vertex;
                count = std::max(count, number + 1);
                *corner++ = static_cast<uint8_t>(number);
            }
        }
        numbered_ += count;
        cluster.vertices.reserve(count);
        Bounds bounds;
        for (const uint32_t vertex : std::span(vertices).first(count))
            bounds.add(cluster.vertices.emplace_back(mesh_.vertices[vertex]).position);
        cluster.bounds = bounds;
        return cluster;
    }

private:
    std::span<const uint32_t, 3> corners_of(const Item& item) const {
        return std::span(mesh_.indices).subspan(size_t{item.index} * 3).first<3>();
    }

    size_t count_vertices(std::span<const Item> items) {
        const uint32_t visit = ++visit_;
        size_t count = 0;
        for (const Item& item : items) {
            for (const uint32_t vertex : corners_of(item))
                count += std::exchange(visits_[vertex], visit) != visit ? 1 : 0;
        }
        return count;
    }

    const Triangles& mesh_;
    std::vector<uint32_t> visits_;  // for each vertex
    std::vector<uint32_t> numbers_; // likewise
    uint32_t visit_ = 0;
    uint32_t numbered_ = 1;
};

} // namespace

std::vector<LooseCluster> split_into_clusters(const Triangles& mesh, const std::vector<ErrorSample>& error_samples,
                                              const std::vector<CoverLoss>& cover_losses) {
    std::vector<Item> items = triangle_items(mesh);
    Splitter splitter(mesh);
    std::vector<std::span<Item>> runs;
    splitter.split(items, runs);

    std::vector<LooseCluster> clusters;
    clusters.reserve(runs.size());
    std::vector<uint32_t> homes(items.size());
    for (const std::span<Item> run : runs) {
        auto home = static_cast<uint32_t>(clusters.size() * kClusterTriangles);
        for (const Item& item : run) homes[item.index] = home++;
        clusters.push_back(splitter.cluster_of(run));
        clusters.back().error_samples.reserve(error_samples.size() / runs.size() * 5 / 4);
    }
    const auto deal_out = [&](const auto& records, auto list) {
        for (const auto& record : records) {
            const uint32_t home = homes[record.corner / 3];
            (clusters[home / kClusterTriangles].*list).emplace_back(record).corner =
                home % kClusterTriangles * 3 + record.corner % 3;
        }
    };
    deal_out(error_samples, &LooseCluster::error_samples);
    deal_out(cover_losses, &LooseCluster::cover_losses);
    return clusters;
}

} // namespace gnomon::lod
