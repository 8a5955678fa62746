#include "bench/subdivision.h"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <tuple>
#include <unordered_map>

namespace gnomon::tools {
namespace {

constexpr float kLeastSmoothCosine = 0.8f;

// A number for each vertex that those at one position share.
std::vector<uint32_t> weld(const std::vector<glm::vec3>& positions) {
    const auto key = [&](uint32_t i) { return std::tie(positions[i].x, positions[i].y, positions[i].z); };
    std::vector<uint32_t> order(positions.size()), places(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return key(a) < key(b); });
    for (size_t i = 1; i < order.size(); ++i)
        places[order[i]] = places[order[i - 1]] + (key(order[i - 1]) < key(order[i]));
    return places;
}

// By place. Zero on a crease, which should stay sharp, and on a border, which another mesh may share.
std::vector<glm::vec3> smooth_normals(const Mesh& mesh, const std::vector<uint32_t>& places) {
    const auto for_each_corner = [&](const auto& visit) {
        for (size_t first = 0; first < mesh.indices.size(); first += 3) {
            const auto vertex = [&](size_t i) { return mesh.indices[first + i % 3]; };
            const glm::vec3 origin = mesh.positions[vertex(0)];
            const glm::vec3 area = glm::cross(mesh.positions[vertex(1)] - origin, mesh.positions[vertex(2)] - origin);
            for (size_t i = 0; i < 3; ++i) visit(places[vertex(i)], area, places[vertex(i + 1)], places[vertex(i + 2)]);
        }
    };
    std::vector<glm::vec3> normals(places.size(), glm::vec3(0));
    // Round a closed fan each neighbour comes once as `next` and once as `previous`.
    std::vector<int64_t> openness(places.size());
    for_each_corner([&](uint32_t place, glm::vec3 area, int64_t next, int64_t previous) {
        normals[place] += area;
        openness[place] += next - previous;
    });
    for (size_t place = 0; place < normals.size(); ++place) {
        const float length = glm::length(normals[place]);
        normals[place] = openness[place] == 0 && length > 0 ? normals[place] / length : glm::vec3(0);
    }
    for_each_corner([&](uint32_t place, glm::vec3 area, uint32_t, uint32_t) {
        if (glm::dot(normals[place], area) < kLeastSmoothCosine * glm::length(area)) normals[place] = glm::vec3(0);
    });
    return normals;
}

class Subdivider {
public:
    Subdivider(const Mesh& coarse, uint32_t cuts)
        : fine_(coarse), cuts_(cuts), places_(weld(coarse.positions)), normals_(smooth_normals(coarse, places_)) {
        fine_.indices.clear();
    }

    void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
        std::vector<uint32_t> row, row_before;
        for (uint32_t down = 0; down <= cuts_; ++down) {
            row.clear();
            for (uint32_t across = 0; across <= down; ++across) {
                row.push_back(across == 0      ? on_edge(a, b, down)
                              : across == down ? on_edge(a, c, down)
                              : down == cuts_  ? on_edge(b, c, across)
                                               : add_vertex({a, b, c}, {cuts_ - down, down - across, across}));
            }
            for (uint32_t i = 0; i < down; ++i) {
                fine_.indices.insert(fine_.indices.end(), {row_before[i], row[i], row[i + 1]});
                if (i > 0) fine_.indices.insert(fine_.indices.end(), {row_before[i - 1], row[i], row_before[i]});
            }
            std::swap(row, row_before);
        }
    }

    Mesh finish() { return std::move(fine_); }

private:
    uint32_t on_edge(uint32_t from, uint32_t to, uint32_t step) {
        // Both sides of a seam must do the same arithmetic.
        if (places_[from] > places_[to]) return on_edge(to, from, cuts_ - step);
        if (step == 0 || step == cuts_) return step == 0 ? from : to;
        const auto [edge, is_new] =
            edges_.try_emplace(uint64_t{from} << 32 | to, static_cast<uint32_t>(fine_.positions.size()));
        for (uint32_t i = 1; is_new && i < cuts_; ++i) add_vertex({from, to, to}, {cuts_ - i, i, 0});
        return edge->second + step - 1;
    }

    // Boubekeur and Alexa, "Phong Tessellation". A factor of a half is what follows a sphere.
    uint32_t add_vertex(glm::uvec3 corners, glm::uvec3 shares) {
        const glm::vec3 weights = glm::vec3(shares) / static_cast<float>(cuts_);
        const auto blend = [&](auto& values) {
            if (values.empty()) return;
            values.push_back(weights.x * values[corners.x] + weights.y * values[corners.y] +
                             weights.z * values[corners.z]);
        };
        blend(fine_.positions);
        blend(fine_.normals);
        blend(fine_.uvs);
        blend(fine_.colors);
        blend(fine_.alphas);
        if (!fine_.alphas.empty()) fine_.alphas.back() = std::min(fine_.alphas.back(), 1.0F);
        if (!fine_.normals.empty() && glm::length(fine_.normals.back()) > 0)
            fine_.normals.back() = glm::normalize(fine_.normals.back());

        const glm::vec3 flat = fine_.positions.back();
        for (int i = 0; i < 3; ++i) {
            const glm::vec3 normal = normals_[places_[corners[i]]];
            fine_.positions.back() += 0.5f * weights[i] * glm::dot(fine_.positions[corners[i]] - flat, normal) * normal;
        }
        return static_cast<uint32_t>(fine_.positions.size() - 1);
    }

    Mesh fine_;
    uint32_t cuts_;
    std::vector<uint32_t> places_;
    std::vector<glm::vec3> normals_;
    std::unordered_map<uint64_t, uint32_t> edges_; // the first of each edge's new vertices
};

} // namespace

Mesh subdivided(const Mesh& mesh, uint32_t cuts) {
    assert(cuts > 0 && mesh.joints.empty() && mesh.morph_targets.empty());
    Subdivider subdivider(mesh, cuts);
    for (size_t first = 0; first < mesh.indices.size(); first += 3)
        subdivider.add_triangle(mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]);
    return subdivider.finish();
}

} // namespace gnomon::tools
