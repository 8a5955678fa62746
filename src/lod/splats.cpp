#include "lod/splats.h"

#include "lod/partition.h"
#include "lod/splat_cover.h"

#include <cmath>

namespace gnomon::lod {
namespace {

// Of the points that the mask keeps, one in so many becomes a splat. Each card then gets close to its due.
constexpr uint32_t kOversampling = 4;
// In texels of its level. A byte places a splat well enough in such a cluster.
constexpr double kWidestCluster = 128;
constexpr size_t kFewestCutSplats = 16;

// In the order of the triangles, and so evenly spread however many are skipped.
std::vector<Splat> sample_surface(const Scatter& scatter, const Cutout* cutout, double area_each) {
    const Triangles& mesh = scatter.mesh;
    const uint32_t oversampling = cutout ? kOversampling : 1;
    std::vector<Splat> splats;
    double owed = 0.5;
    uint32_t tried = 0;
    uint32_t kept = oversampling / 2;
    for (size_t triangle = 0; triangle < scatter.areas.size(); ++triangle) {
        const double tries = std::floor(owed += scatter.areas[triangle] / area_each * oversampling);
        owed -= tries;
        for (const uint32_t end = tried + static_cast<uint32_t>(tries); tried != end; ++tried) {
            const Vertex vertex = sample_triangle(mesh, triangle, tried);
            if ((!cutout || cutout->is_solid(vertex.uvt, vertex.uvt.z)) && ++kept % oversampling == 0)
                splats.push_back({vertex, glm::normalize(scatter.normals[triangle])});
        }
    }
    return splats;
}

Bounds bounds_of(std::span<const Item> items) {
    Bounds bounds;
    for (const Item& item : items) bounds.add(item.centre);
    return bounds;
}

// Taking them in steps of the golden ratio spreads any number of the first evenly.
void spread(std::span<Item> items) {
    std::vector<Item> in_order(items.begin(), items.end());
    std::ranges::sort(in_order, {}, &Item::index);
    auto stride = static_cast<size_t>(std::lround(0.618034 * static_cast<double>(items.size())));
    while (std::gcd(stride, items.size()) != 1) ++stride;
    for (size_t i = 0; i < items.size(); ++i) items[i] = in_order[i * stride % items.size()];
}

LooseCluster cluster_of(std::span<const Item> items, const std::vector<Splat>& splats) {
    LooseCluster cluster{.bounds = bounds_of(items), .kind = kSplatCluster, .is_opaque = true};
    for (const Item& item : items) {
        cluster.vertices.push_back(splats[item.index].vertex);
        cluster.normals.push_back(splats[item.index].normal);
    }
    return cluster;
}

std::vector<std::span<Item>> cut_into_clusters(std::span<Item> items, double texel) {
    std::vector<std::span<Item>> runs;
    cut_into_runs(items, kClusterSplats, runs);
    for (size_t i = 0; i < runs.size();) {
        const std::span<Item> run = runs[i];
        const Bounds bounds = bounds_of(run);
        if (glm::any(glm::greaterThan(bounds.high - bounds.low, Point(kWidestCluster * texel))) &&
            run.size() >= kFewestCutSplats) {
            bisect(run, run.size() / 2);
            runs[i] = run.first(run.size() / 2);
            runs.push_back(run.subspan(run.size() / 2));
        } else {
            ++i;
        }
    }
    return runs;
}

} // namespace

std::vector<LooseCluster> make_splats(const Scatter& scatter, const Cutout* cutout) {
    const double area_each = kSplatTexels * scatter.least_texel * scatter.least_texel;
    const std::vector<Splat> splats = sample_surface(scatter, cutout, area_each);
    if (splats.size() < kFewestDrawnSplats / 2) return {};

    const SplatCover cover(scatter.mesh, cutout, area_each * static_cast<double>(splats.size()));
    std::vector<Item> items;
    for (uint32_t i = 0; i < splats.size(); ++i) items.push_back({splats[i].vertex.position, i});
    std::vector<LooseCluster> clusters;
    double texel = scatter.least_texel;
    double area = cover.area_for(splats);
    // Each level has the splats that the last one drew at its coarse end, so nothing pops between them.
    for (uint32_t level = 1;; ++level, texel *= std::sqrt(kSplatLevelRatio)) {
        const std::vector<std::span<Item>> runs = cut_into_clusters(items, texel);
        std::vector<Item> fewer;
        std::vector<Splat> kept;
        for (const std::span<Item> run : runs) {
            spread(run);
            for (const Item& item : run.first((run.size() + kSplatLevelRatio - 1) / kSplatLevelRatio))
                kept.push_back(splats[fewer.emplace_back(item).index]);
        }
        const glm::dvec2 areas(area, items.size() > kFewestDrawnSplats ? cover.area_for(kept) : area);
        const bool is_last = runs.size() == 1 || items.size() <= kFewestDrawnSplats;
        for (const std::span<Item> run : runs) {
            LooseCluster& cluster = clusters.emplace_back(cluster_of(run, splats));
            cluster.splat_areas = areas * (static_cast<double>(run.size()) / static_cast<double>(items.size()));
            cluster.level = level;
            cluster.own_error = static_cast<float>(kLodTexels * texel);
            if (!is_last)
                cluster.coarser_error = static_cast<float>(kLodTexels * (texel * std::sqrt(kSplatLevelRatio)));
        }
        if (is_last) return clusters;
        items = std::move(fewer);
        area = areas.y;
    }
}

} // namespace gnomon::lod
