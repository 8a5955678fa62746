#include "lod/packing.h"

#include "lod/bindings.h"
#include "lod/bit_writer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>

namespace gnomon::lod {
namespace {

constexpr double kBytesPerTriangle = 24;
// Up to this many triangles, floats cost next to nothing, and such meshes are often vast floors and walls.
constexpr size_t kMostExactTriangles = 256;
constexpr uint32_t kMostStepBits = 21;
static_assert(3 * kMostStepBits <= 64, "a shader reads a vertex as 64 bits");
// Rounding can add a step at each end, and a card's last vertex may be further out by its skew.
constexpr double kMostSteps = 0.999 * (1 << kMostStepBits);
constexpr double kFewestSteps = 1 << 14;
// Along a small triangle: below the first the mesh keeps floats, and only above the second does it save memory.
constexpr double kFewestFeatureSteps = 64;
constexpr double kAmpleFeatureSteps = 512;
constexpr float kFinestUvStep = 1.0F / (1 << 15);

double largest(glm::dvec3 v) {
    return std::max({v.x, v.y, v.z});
}

// Exact, since the step is a power of two: the result is always a float.
glm::dvec3 snapped(glm::dvec3 value, double step) {
    return step == 0 ? value : glm::floor(value * (1 / step) + 0.5) * step;
}

glm::uvec3 widths_for(const Bounds& bounds, double step) {
    const glm::uvec3 steps((snapped(bounds.high, step) - snapped(bounds.low, step)) / step);
    return {std::bit_width(steps.x), std::bit_width(steps.y), std::bit_width(steps.z)};
}

Bounds uv_bounds(const LooseCluster& cluster) {
    Bounds bounds;
    for (const Vertex& vertex : cluster.vertices) bounds.add(vertex.uvt);
    return bounds;
}

// The longest side of a triangle that is smaller than all but a hundredth of them.
double small_feature(std::span<const LooseCluster> clusters) {
    std::vector<float> sizes;
    for (const LooseCluster& cluster : clusters) {
        for (size_t i = 0; cluster.level == 0 && i < cluster.corners.size(); i += 3) {
            Bounds bounds;
            for (size_t corner = i; corner < i + 3; ++corner)
                bounds.add(cluster.vertices[cluster.corners[corner]].position);
            sizes.push_back(static_cast<float>(std::min(largest(bounds.high - bounds.low), 1e38)));
        }
    }
    const auto small = sizes.begin() + std::ssize(sizes) / 100;
    std::ranges::nth_element(sizes, small);
    return *small;
}

// Cards often use only the corners of their mask, and then a bit is enough.
float choose_uv_step(std::span<const LooseCluster> clusters) {
    float step = 1;
    for (const LooseCluster& cluster : clusters) {
        if (cluster.is_opaque) continue;
        const Bounds bounds = uv_bounds(cluster);
        if (largest(bounds.high - bounds.low) > kMostSteps * kFinestUvStep) return 0;
        for (const Vertex& vertex : cluster.vertices) {
            const glm::dvec3 uvt = vertex.uvt;
            while (step > kFinestUvStep && snapped(uvt, step) != uvt) step /= 2;
        }
    }
    return step;
}

std::span<const uint8_t> stored_corners(const LooseCluster& cluster) {
    return std::span(cluster.corners).first(cluster.kind == kCardCluster ? 0 : cluster.corners.size());
}

double bytes_on(std::span<const LooseCluster> clusters, Grids grids) {
    // With its share of the higher nodes, and of the padding to whole words.
    constexpr size_t kRecordBytes = sizeof(Box) + sizeof(LodSpheres) + sizeof(Cluster) + 8;
    size_t bits = 0;
    for (const LooseCluster& cluster : clusters) {
        bits += 8 * kRecordBytes + 32 * cluster.normals.size();
        if (cluster.corners.empty()) continue;
        glm::uvec3 widths = widths_for(cluster.bounds, grids.position);
        if (!cluster.is_opaque) widths += grids.uv == 0 ? glm::uvec3(32) : widths_for(uv_bounds(cluster), grids.uv);
        const size_t vertices =
            cluster.kind == kCardCluster ? cluster.vertices.size() / 4 * 3 : cluster.vertices.size();
        bits += (cluster.is_opaque ? 0 : 8 * sizeof(UvGrid)) + kCornerBits * stored_corners(cluster).size() +
                (widths.x + widths.y + widths.z) * vertices;
    }
    return static_cast<double>(bits) / 8;
}

double binding_bytes(std::span<const LooseCluster> clusters, const Motion& motion) {
    std::vector<uint32_t> words;
    for (const LooseCluster& cluster : clusters) write_bindings(cluster, motion, words);
    return static_cast<double>(std::span(words).size_bytes());
}

bool is_last_of_card(const LooseCluster& cluster, size_t vertex) {
    return cluster.kind == kCardCluster && vertex % 4 == 3;
}

void write_vertices(const LooseCluster& cluster, glm::vec3 Vertex::*field, glm::vec4 grid, glm::uvec3 widths,
                    std::vector<uint32_t>& words) {
    BitWriter writer(words);
    for (size_t i = 0; i < cluster.vertices.size(); ++i) {
        for (int axis = 0; axis < 3 && !is_last_of_card(cluster, i); ++axis) {
            const float value = (cluster.vertices[i].*field)[axis];
            if (grid.w == 0) {
                writer.write(std::bit_cast<uint32_t>(value), 32);
            } else {
                writer.write(static_cast<uint32_t>((double{value} - grid[axis]) / grid.w), widths[axis]);
            }
        }
    }
}

uint32_t pack_widths(glm::uvec3 widths) {
    assert(widths.x <= kMostStepBits && widths.y <= kMostStepBits && widths.z <= kMostStepBits);
    return widths.x | (widths.y << kWidthBits) | (widths.z << (2 * kWidthBits));
}

uint32_t next_word(const std::vector<uint32_t>& words) {
    return static_cast<uint32_t>(words.size());
}

Cluster pack_triangles(const LooseCluster& cluster, Grids grids, std::vector<uint32_t>& words) {
    const glm::uvec3 widths = grids.position == 0 ? glm::uvec3(0) : widths_for(cluster.bounds, grids.position);
    const auto vertices = static_cast<uint32_t>(cluster.vertices.size());
    const auto triangles = static_cast<uint32_t>(cluster.corners.size() / 3);
    assert(vertices <= kClusterVertices && triangles <= kClusterTriangles);
    Cluster packed{.grid_corner = cluster.bounds.low,
                   .grid_step = grids.position,
                   .triangles = next_word(words),
                   .sizes = pack_sizes(cluster.kind, vertices, triangles, pack_widths(widths))};
    BitWriter writer(words);
    for (const uint8_t corner : stored_corners(cluster)) writer.write(corner, kCornerBits);
    write_vertices(cluster, &Vertex::position, vec4(packed.grid_corner, packed.grid_step), widths, words);
    if (cluster.is_opaque) return packed;

    packed.uvs = next_word(words);
    const Bounds bounds = uv_bounds(cluster);
    const glm::vec4 grid(bounds.low, grids.uv);
    const glm::uvec3 uv_widths = grids.uv == 0 ? glm::uvec3(0) : widths_for(bounds, grids.uv);
    const auto header = std::bit_cast<std::array<uint32_t, kUvGridWords>>(
        UvGrid{grid.x, grid.y, grid.z, grid.w, pack_widths(uv_widths)});
    words.insert(words.end(), header.begin(), header.end());
    write_vertices(cluster, &Vertex::uvt, grid, uv_widths, words);
    return packed;
}

// Casters are two-sided, so half of the directions will do.
uint32_t pack_normal(glm::vec3 normal) {
    normal *=
        std::copysign(kSplatNormalSteps / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z)), normal.z);
    const glm::uvec2 steps(glm::vec2(normal.x + normal.y, normal.x - normal.y) + (kSplatNormalSteps + 0.5F));
    return steps.x | (steps.y << 4);
}

Cluster pack_splats(const LooseCluster& cluster, std::vector<uint32_t>& words) {
    assert(cluster.normals.size() == cluster.vertices.size() && cluster.normals.size() <= kClusterSplats);
    const Cluster packed{.grid_corner = cluster.bounds.low,
                         .grid_step = static_cast<float>(largest(cluster.bounds.high - cluster.bounds.low) / 255),
                         .triangles = next_word(words),
                         .sizes = pack_sizes(kSplatCluster, 1, 1, static_cast<uint32_t>(cluster.normals.size()))};
    for (const float area : {cluster.splat_areas.x, cluster.splat_areas.y})
        words.push_back(std::bit_cast<uint32_t>(area));
    for (size_t i = 0; i < cluster.normals.size(); ++i) {
        const glm::vec3 place =
            (cluster.vertices[i].position - packed.grid_corner) / std::max(packed.grid_step, 1e-37F);
        const glm::uvec3 steps(glm::clamp(place + 0.5F, 0.0F, 255.0F));
        words.push_back(steps.x | (steps.y << 8) | (steps.z << 16) | (pack_normal(cluster.normals[i]) << 24));
    }
    return packed;
}

} // namespace

Grids choose_grids(std::span<const LooseCluster> clusters, const Motion& motion) {
    size_t triangles = 0;
    Bounds bounds;
    for (const LooseCluster& cluster : clusters) {
        if (cluster.level == 0) triangles += cluster.corners.size() / 3;
        bounds.add(cluster.bounds);
    }
    if (triangles <= kMostExactTriangles) return {};

    Grids grids{.uv = choose_uv_step(clusters)};
    const double size = largest(bounds.high - bounds.low);
    const double feature = small_feature(clusters);
    const double finest = std::exp2(std::ceil(std::log2(size / kMostSteps)));
    // A GPU may flush very small floats to zero.
    if (finest > feature / kFewestFeatureSteps || finest < 1e-30 || finest > 1e24) return grids;

    grids.position = static_cast<float>(finest);
    const double coarsest = std::min(size / kFewestSteps, feature / kAmpleFeatureSteps);
    const double budget = kBytesPerTriangle * static_cast<double>(triangles) - binding_bytes(clusters, motion);
    while (2 * grids.position <= coarsest && bytes_on(clusters, grids) > budget) grids.position *= 2;
    return grids;
}

double snap_to_grids(LooseCluster& cluster, Grids grids) {
    if (cluster.corners.empty()) return 0; // splats have a grid of their own
    double furthest = 0;
    cluster.bounds = {};
    for (size_t i = 0; i < cluster.vertices.size(); ++i) {
        const auto stored = [&](glm::vec3 Vertex::*field, float step) -> glm::vec3 {
            const auto at = [&](size_t back) { return cluster.vertices[i - back].*field; };
            return is_last_of_card(cluster, i) ? at(2) - at(3) + at(1) : glm::vec3(snapped(at(0), step));
        };
        Vertex& vertex = cluster.vertices[i];
        const glm::vec3 position = stored(&Vertex::position, grids.position);
        furthest = std::max(furthest, squared(Point(position) - Point(vertex.position)));
        vertex.position = position;
        vertex.uvt = stored(&Vertex::uvt, grids.uv);
        cluster.bounds.add(position);
    }
    return std::sqrt(furthest);
}

Cluster pack_cluster(const LooseCluster& cluster, Grids grids, const Motion& motion, std::vector<uint32_t>& words) {
    Cluster packed = cluster.corners.empty() ? pack_splats(cluster, words) : pack_triangles(cluster, grids, words);
    packed.bindings = next_word(words);
    write_bindings(cluster, motion, words);
    return packed;
}

} // namespace gnomon::lod
