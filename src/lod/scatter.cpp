#include "lod/scatter.h"

#include "lod/parts.h"
#include "lod/records.h"
#include "lod/spread.h"

#include <cmath>

namespace gnomon::lod {
namespace {

constexpr size_t kFewestParts = 16;
constexpr size_t kMostParts = 16384;
// What is left of a mesh's memory beside two vertices for each triangle. A vertex more takes the room of a splat.
constexpr double kMostSplatsPerTriangle = 1.75;
constexpr double kSkinnedSplatSize = 2.5; // in rigid ones
// That a solid, round part covers face on when splats take over.
constexpr double kTexelsPerPart = 4;
// Parts that need wider texels than all but this share of them stay triangles: the trunk among the leaves.
constexpr double kUsualShare = 0.9;
constexpr double kLeastFill = 0.15;
constexpr uint32_t kShareSamples = 4096;
// Areas of splats, and their squares, stay well within a float's range.
constexpr glm::dvec2 kTexelWidths(1e-9, 1e9);

struct Parts {
    std::vector<Part> shapes;
    std::vector<uint32_t> ends;      // for each, of its run of the next
    std::vector<uint32_t> triangles; // the mesh's, by their numbers

    std::span<const uint32_t> triangles_of(uint32_t part) const {
        const uint32_t first = part != 0 ? ends[part - 1] : 0;
        return std::span(triangles).subspan(first, ends[part] - first);
    }
};

const Vertex& vertex_at(const Triangles& mesh, size_t triangle, size_t corner) {
    return mesh.vertices[mesh.indices[3 * triangle + corner]];
}

// Without their shapes.
Parts find_parts(const Triangles& mesh) {
    const size_t count = mesh.indices.size() / 3;
    DisjointSets joined(mesh.vertices.size());
    for (size_t i = 0; i < count; ++i)
        joined.join({vertex_at(mesh, i, 0).source, vertex_at(mesh, i, 1).source, vertex_at(mesh, i, 2).source});
    Parts parts{.triangles = std::vector<uint32_t>(count)};
    std::vector<uint32_t> numbers(mesh.vertices.size(), kNone);
    const auto part_of = [&](size_t triangle) -> uint32_t& {
        return numbers[joined.find(vertex_at(mesh, triangle, 0).source)];
    };
    for (size_t i = 0; i < count; ++i) {
        uint32_t& part = part_of(i);
        if (part == kNone) part = static_cast<uint32_t>(parts.ends.size());
        parts.ends.resize(std::max<size_t>(parts.ends.size(), part + 1));
        ++parts.ends[part];
    }
    std::exclusive_scan(parts.ends.begin(), parts.ends.end(), parts.ends.begin(), 0U);
    for (uint32_t i = 0; i < count; ++i) parts.triangles[parts.ends[part_of(i)]++] = i;
    return parts;
}

Part shape_of(const Triangles& mesh, std::span<const uint32_t> triangles) {
    Part part;
    for (const uint32_t i : triangles)
        part.add(vertex_at(mesh, i, 0).position, vertex_at(mesh, i, 1).position, vertex_at(mesh, i, 2).position);
    part.average(vertex_at(mesh, triangles[0], 0).position);
    for (const uint32_t i : triangles) {
        for (size_t corner = 0; corner < 3; ++corner) part.reach(vertex_at(mesh, i, corner).position);
    }
    return part;
}

// Light that meets a shut part goes through it twice.
double sides_of(const Part& part) {
    return squared(part.facing) < 0.04 ? 2 : 1;
}

double solid_share(const Triangles& mesh, const Cutout* cutout) {
    if (!cutout) return 1;
    uint32_t solid = 1;
    for (uint32_t i = 0; i < kShareSamples; ++i) {
        const glm::vec3 uvt = sample_triangle(mesh, i * (mesh.indices.size() / 3) / kShareSamples, i).uvt;
        solid += cutout->is_solid(uvt, uvt.z) ? 1 : 0;
    }
    return std::max(static_cast<double>(solid) / (kShareSamples + 1), 0.02);
}

// Two splats of one part can land on one texel, where the part itself would cover two. That is rare while the part
// has few, or is mostly gaps.
double least_texel_for(const Part& part, double share) {
    const double area = part.area / sides_of(part) * share;
    if (area == 0) return 0;
    return std::sqrt(area * std::clamp(area / (2 * part.radius * part.radius), kLeastFill, 1.0) / kTexelsPerPart);
}

double mean_width(const Parts& parts, std::span<const Item> members) {
    double sum = 0;
    double area = 0;
    for (const Item& member : members) {
        const Part& part = parts.shapes[member.index];
        if (part.area != 0) sum += part.area * part.area / (sides_of(part) * 2 * part.radius);
        area += part.area;
    }
    return area != 0 ? sum / area : 0;
}

// Seen edge on, the halves of a folded leaf hide each other. Their own normals would count both and the leaf's would
// count their difference, so the truth is half way.
Point splat_normal(const Part& triangle, const Part& part) {
    return triangle.facing + (glm::dot(triangle.facing, part.facing) < 0 ? -part.facing : part.facing);
}

Scatter gather(const Triangles& whole, const Parts& parts, std::span<Item> members, std::vector<uint32_t>& places) {
    std::vector<std::span<Item>> in_order;
    cut_into_runs(members, 1, in_order);
    Scatter scatter;
    const auto copy_of = [&](uint32_t index) {
        if (places[index] == kNone) {
            places[index] = static_cast<uint32_t>(scatter.sources.size());
            scatter.mesh.vertices.push_back(whole.vertices[index]);
            scatter.sources.push_back(whole.vertices[index].source);
        }
        return places[index];
    };
    for (const Item& member : members) {
        for (const uint32_t triangle : parts.triangles_of(member.index)) {
            for (size_t corner = 0; corner < 3; ++corner) {
                const uint32_t source = copy_of(vertex_at(whole, triangle, corner).source);
                const uint32_t index = copy_of(whole.indices[size_t{3} * triangle + corner]);
                scatter.mesh.vertices[source].source = scatter.mesh.vertices[index].source = source;
                scatter.mesh.indices.push_back(index);
            }
            const Part own = shape_of(whole, {&triangle, 1});
            scatter.areas.push_back(static_cast<float>(own.area / sides_of(parts.shapes[member.index])));
            scatter.normals.emplace_back(splat_normal(own, parts.shapes[member.index]));
        }
    }
    return scatter;
}

double most_splats(const Triangles& foliage, const Motion& motion) {
    const double triangles = static_cast<double>(foliage.indices.size()) / 3;
    const double more_vertices =
        std::clamp(static_cast<double>(foliage.vertices.size()) - 2 * triangles, 0.0, triangles);
    return (kMostSplatsPerTriangle * triangles - more_vertices) /
           (motion.kind == Motion::Kind::skinned ? kSkinnedSplatSize : 1);
}

void remove_parts(Triangles& mesh, const Parts& parts, std::span<const Item> removed) {
    for (const Item& part : removed) {
        for (const uint32_t triangle : parts.triangles_of(part.index))
            std::fill_n(mesh.indices.begin() + ptrdiff_t{3} * triangle, 3, kNone);
    }
    std::erase(mesh.indices, kNone);
}

} // namespace

std::vector<Scatter> take_scatters(Triangles& mesh, const Motion& motion, const Cutout* cutout, bool has_uvts) {
    Parts parts = find_parts(mesh);
    if (parts.ends.size() < kFewestParts) return {};
    std::vector<Item> items;
    for (uint32_t i = 0; i < parts.ends.size(); ++i) {
        const Part& shape = parts.shapes.emplace_back(shape_of(mesh, parts.triangles_of(i)));
        if (motion.is_apart(vertex_at(mesh, parts.triangles_of(i)[0], 0).source)) items.push_back({shape.centre, i});
    }
    drop_laid_parts(items, parts.shapes, has_uvts);
    if (2 * items.size() < parts.ends.size() || items.size() < kFewestParts) return {};

    const double share = solid_share(mesh, cutout);
    std::vector<double> texels;
    for (const Part& part : parts.shapes) texels.push_back(least_texel_for(part, share));
    const auto texel_of = [&](const Item& item) { return texels[item.index]; };
    const auto usual = items.begin() + static_cast<ptrdiff_t>(kUsualShare * static_cast<double>(items.size()));
    std::ranges::nth_element(items, usual, {}, texel_of);
    const double texel = texel_of(*usual);
    std::erase_if(items, [&](const Item& item) { return texel_of(item) > 1.5 * texel; });
    size_t triangles = 0;
    for (const Item& item : items) triangles += parts.triangles_of(item.index).size();
    if (12 * triangles < mesh.indices.size() || texel < kTexelWidths.x || texel > kTexelWidths.y) return {};

    std::vector<std::span<Item>> runs;
    cut_into_runs(items, kMostParts, runs);
    std::vector<uint32_t> places(mesh.vertices.size(), kNone);
    std::vector<Scatter> scatters;
    for (const std::span<Item> run : runs) {
        Scatter& scatter = scatters.emplace_back(gather(mesh, parts, run, places));
        const double area = std::reduce(scatter.areas.begin(), scatter.areas.end(), 0.0) * share;
        scatter.solid_share = share;
        scatter.part_width = has_uvts ? 0 : mean_width(parts, run);
        scatter.least_texel = std::max(texel, std::sqrt(area / (most_splats(scatter.mesh, motion) * kSplatTexels)));
    }
    remove_parts(mesh, parts, items);
    return scatters;
}

// Its source is that of the nearest corner.
Vertex sample_triangle(const Triangles& mesh, size_t triangle, uint32_t number) {
    glm::vec2 along = spread_point(number);
    if (along.x + along.y > 1) along = 1.0F - along;
    const glm::vec3 weights(1 - along.x - along.y, along);
    Vertex sample{glm::vec3(0), glm::vec3(0), kNone};
    for (int corner = 0; corner < 3; ++corner) {
        const Vertex& vertex = vertex_at(mesh, triangle, corner);
        sample.position += weights[corner] * vertex.position;
        sample.uvt += weights[corner] * vertex.uvt;
        if (weights[corner] == std::max({weights.x, weights.y, weights.z})) sample.source = vertex.source;
    }
    return sample;
}

} // namespace gnomon::lod
