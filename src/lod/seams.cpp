#include "lod/seams.h"

#include "base/bounds.h"
#include "lod/first_alike.h"
#include "lod/partition.h"

#include <cfloat>
#include <cmath>
#include <utility>

namespace gnomon::lod {
namespace {

// Shares of the mesh's diagonal. A wider slit may be meant, and closing one adds its width to the mesh's bias.
constexpr double kRoundingShare = 4e-6;
// No slit is meant between the triangles of a soup.
constexpr double kSoupShare = 1.0 / 8192;
// Shares of a vertex's shortest edge, so that small parts of a vast mesh keep their shape.
constexpr double kRoundingEdgeShare = 1.0 / 4;
constexpr double kSoupEdgeShare = 1.0 / 16;
// An edge so much shorter than the next is itself rounding, as at the pole of a sphere.
constexpr double kNeedleShare = 1e-4;
constexpr size_t kMostComparedVertices = 8;
constexpr size_t kMostComparedEdges = 16;

uint32_t source_at(const Triangles& mesh, uint32_t corner) {
    return mesh.vertices[mesh.indices[corner]].source;
}

Point position_at(const Triangles& mesh, uint32_t corner) {
    return mesh.vertices[mesh.indices[corner]].position;
}

// For each source. Inside a surface each neighbour is met twice, and so cancels.
std::vector<uint8_t> find_border_vertices(const Triangles& mesh) {
    const auto scrambled = [](uint64_t source) {
        const uint64_t product = (source + 1) * 0x9e3779b97f4a7c15;
        return (product ^ (product >> 32)) * 0x9e3779b97f4a7c15;
    };
    std::vector<uint64_t> unpaired(mesh.vertices.size());
    for (uint32_t first = 0; first < mesh.indices.size(); first += 3) {
        const uint32_t a = source_at(mesh, first);
        const uint32_t b = source_at(mesh, first + 1);
        const uint32_t c = source_at(mesh, first + 2);
        unpaired[a] ^= scrambled(b) ^ scrambled(c);
        unpaired[b] ^= scrambled(c) ^ scrambled(a);
        unpaired[c] ^= scrambled(a) ^ scrambled(b);
    }
    std::vector<uint8_t> on_border(unpaired.size());
    for (size_t i = 0; i < unpaired.size(); ++i) on_border[i] = unpaired[i] != 0 ? 1 : 0;
    return on_border;
}

Bounds bounds_of(const Triangles& mesh) {
    glm::vec3 low(FLT_MAX);
    glm::vec3 high(-FLT_MAX);
    for (const uint32_t index : mesh.indices) {
        low = glm::min(low, mesh.vertices[index].position);
        high = glm::max(high, mesh.vertices[index].position);
    }
    return {low, high};
}

// How far apart two copies of one point may have come out.
double rounding_in(const Bounds& bounds) {
    const double magnitude = glm::length(glm::max(-bounds.low, bounds.high));
    return kRoundingShare * glm::distance(bounds.low, bounds.high) + 2 * FLT_EPSILON * magnitude;
}

// Whether most triangles share no corner with any other.
bool is_soup(const Triangles& mesh) {
    std::vector<uint32_t> uses(mesh.vertices.size());
    for (uint32_t corner = 0; corner < mesh.indices.size(); ++corner) ++uses[source_at(mesh, corner)];
    const auto is_alone = [&](uint32_t corner) { return uses[source_at(mesh, corner)] == 1; };
    size_t lone_corners = 0;
    for (uint32_t first = 0; first < mesh.indices.size(); first += 3)
        lone_corners += is_alone(first) && is_alone(first + 1) && is_alone(first + 2) ? 3 : 0;
    return 2 * lone_corners > mesh.indices.size();
}

struct LooseVertex {
    glm::vec3 position;
    float reach; // two are one if each is within the other's
    uint32_t source;
};

std::vector<LooseVertex> find_loose_vertices(const Triangles& mesh) {
    const std::vector<uint8_t> on_border = find_border_vertices(mesh);
    if (std::ranges::find(on_border, 1) == on_border.end()) return {};
    const Bounds bounds = bounds_of(mesh);
    const double rounding = rounding_in(bounds);
    const double in_soup = is_soup(mesh) ? kSoupShare * glm::distance(bounds.low, bounds.high) : 0;

    std::vector<float> reaches(mesh.vertices.size(), FLT_MAX);
    for (uint32_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const uint32_t source = source_at(mesh, corner);
        if (!on_border[source]) continue;
        const uint32_t next = next_corner(corner);
        const uint32_t previous = previous_corner(corner);
        const Point position = position_at(mesh, corner);
        const auto [shorter, longer] = std::minmax(
            {glm::distance(position_at(mesh, next), position), glm::distance(position_at(mesh, previous), position)});
        const double shortest = shorter < kNeedleShare * longer ? longer : shorter;
        const double reach =
            std::max(std::min(rounding, kRoundingEdgeShare * shortest), std::min(in_soup, kSoupEdgeShare * shortest));
        reaches[source] = std::min(reaches[source], static_cast<float>(reach));
    }
    std::vector<LooseVertex> loose;
    for (uint32_t source = 0; source < on_border.size(); ++source) {
        if (on_border[source]) loose.push_back({mesh.vertices[source].position, reaches[source], source});
    }
    return loose;
}

// Halves the vertices' box until few are left. Those that reach across a cut are tried on both sides.
void join_near(std::span<LooseVertex> vertices, DisjointSets& joined) {
    if (vertices.size() > kMostComparedVertices) {
        glm::vec3 low(FLT_MAX);
        glm::vec3 high(-FLT_MAX);
        for (const LooseVertex& vertex : vertices) {
            low = glm::min(low, vertex.position);
            high = glm::max(high, vertex.position);
        }
        const Point size = Point(high) - Point(low);
        const auto along = longest_side(size);
        const double cut = 0.5 * (low.*along) + 0.5 * (high.*along);
        const auto is_before = [=](const LooseVertex& vertex) { return vertex.position.*along < cut; };
        const auto is_clear = [=](const LooseVertex& vertex) { return cut - vertex.position.*along > vertex.reach; };
        if (std::ranges::any_of(vertices, is_clear)) {
            const std::span<LooseVertex> before = vertices.first(move_to_front(vertices, is_before));
            join_near(before, joined);
            const auto first_near = std::partition(before.begin(), before.end(), is_clear);
            join_near(vertices.subspan(static_cast<size_t>(first_near - before.begin())), joined);
            return;
        }
    }
    // If many are left they are all close together, so a few partners for each will do.
    for (size_t i = 1; i < vertices.size(); ++i) {
        for (const LooseVertex& other : vertices.first(std::min(i, kMostComparedVertices))) {
            const double reach = std::min(vertices[i].reach, other.reach);
            if (squared(Point(vertices[i].position) - Point(other.position)) <= reach * reach)
                joined.join({vertices[i].source, other.source, other.source});
        }
    }
}

// Runs along each seam from a vertex that its two sides share. An edge is named by the corner at which it starts.
class Zipper {
public:
    explicit Zipper(Triangles& mesh) : mesh_(mesh), is_open_(mesh.indices.size()), lists_(mesh.vertices.size(), kNone) {
        const std::vector<uint8_t> on_border = find_border_vertices(mesh);
        std::vector<uint32_t> edges;
        for (uint32_t edge = 0; edge < mesh.indices.size(); ++edge) {
            if (on_border[source_at(mesh, edge)] && on_border[source_at(mesh, next_corner(edge))])
                edges.push_back(edge);
        }
        const std::vector<uint32_t> first = first_alike(edges.size(), [&](uint32_t i) {
            const uint32_t start = source_at(mesh, edges[i]);
            const uint32_t end = source_at(mesh, next_corner(edges[i]));
            return std::array{std::min(start, end), std::max(start, end)};
        });
        for (size_t i = 0; i < edges.size(); ++i) {
            if (first[i] != i) edges[i] = edges[first[i]] = kNone;
        }
        for (const uint32_t edge : edges) {
            if (edge != kNone) open(edge);
        }
        if (!links_.empty()) reach_ = rounding_in(bounds_of(mesh)) + 2 * mesh.moved;
    }

    void zip() {
        for (uint32_t first = 0; first < lists_.size(); ++first) {
            for (waiting_.push_back(first); !waiting_.empty();) {
                const uint32_t source = waiting_.back();
                if (!zip_from(source)) waiting_.pop_back();
            }
        }
    }

private:
    struct Link {
        uint32_t edge;
        uint32_t next;
    };

    // An open edge, as seen from one of its ends.
    struct Spoke {
        uint32_t edge;
        uint32_t tip; // a source
        Point along;
    };

    void open(uint32_t edge) {
        is_open_[edge] = true;
        for (const uint32_t end : {edge, next_corner(edge)}) {
            uint32_t& list = lists_[source_at(mesh_, end)];
            links_.push_back({edge, list});
            list = static_cast<uint32_t>(links_.size() - 1);
        }
    }

    void gather_spokes(uint32_t hub) {
        spokes_.clear();
        for (uint32_t link = lists_[hub]; link != kNone && spokes_.size() < kMostComparedEdges;) {
            const uint32_t edge = links_[link].edge;
            link = links_[link].next;
            const uint32_t start = source_at(mesh_, edge);
            const uint32_t end = source_at(mesh_, next_corner(edge));
            if (!is_open_[edge] || (start != hub && end != hub)) continue;
            const uint32_t tip = start == hub ? end : start;
            spokes_.push_back({edge, tip, Point(mesh_.vertices[tip].position) - Point(mesh_.vertices[hub].position)});
        }
    }

    // Closes one stretch, if any starts at `hub`.
    bool zip_from(uint32_t hub) {
        gather_spokes(hub);
        for (const Spoke& longer : spokes_) {
            for (const Spoke& shorter : spokes_) {
                if (longer.edge / 3 == shorter.edge / 3 || glm::dot(longer.along, shorter.along) <= 0) continue;
                if (longer.tip != shorter.tip && !split(longer, shorter, hub)) continue;
                is_open_[shorter.edge] = false;
                if (longer.tip == shorter.tip) is_open_[longer.edge] = false;
                waiting_.push_back(shorter.tip);
                return true;
            }
        }
        return false;
    }

    // Cuts the longer edge's triangle at the tip of the shorter, if that lies on it.
    bool split(const Spoke& longer, const Spoke& shorter, uint32_t hub) {
        const double share = glm::dot(longer.along, shorter.along) / squared(longer.along);
        const double gap = glm::distance(share * longer.along, shorter.along);
        const double margin = std::min(share, 1 - share) * glm::length(longer.along);
        const uint32_t start = longer.edge;
        const uint32_t end = next_corner(start);
        const uint32_t opposite = previous_corner(start);
        if (gap > reach_ || gap >= kSoupEdgeShare * margin || source_at(mesh_, opposite) == shorter.tip) return false;

        std::vector<uint32_t>& indices = mesh_.indices;
        const bool starts_at_hub = source_at(mesh_, start) == hub;
        Vertex middle = mesh_.vertices[shorter.tip];
        middle.uvt = glm::mix(glm::dvec3(mesh_.vertices[indices[start]].uvt),
                              glm::dvec3(mesh_.vertices[indices[end]].uvt), starts_at_hub ? share : 1 - share);
        uint32_t index = shorter.tip;
        if (middle.uvt != mesh_.vertices[index].uvt) {
            index = static_cast<uint32_t>(mesh_.vertices.size());
            mesh_.vertices.push_back(middle);
        }
        const auto added = static_cast<uint32_t>(indices.size());
        indices.insert(indices.end(), {index, indices[end], indices[opposite]});
        indices[end] = index;
        mesh_.moved = std::max(mesh_.moved, gap);

        is_open_.resize(indices.size());
        if (is_open_[end]) open(added + 1);
        is_open_[start] = is_open_[end] = false;
        open(starts_at_hub ? added : start);
        return true;
    }

    Triangles& mesh_;
    double reach_ = 0;
    std::vector<bool> is_open_;   // for each edge: no other triangle has it
    std::vector<uint32_t> lists_; // for each source, of the edges that have been open there
    std::vector<Link> links_;
    std::vector<Spoke> spokes_;
    std::vector<uint32_t> waiting_;
};

} // namespace

bool gather_near_vertices(Triangles& mesh) {
    std::vector<LooseVertex> loose = find_loose_vertices(mesh);
    DisjointSets joined(mesh.vertices.size());
    join_near(loose, joined);
    for (Vertex& vertex : mesh.vertices) {
        const uint32_t kept = joined.find(vertex.source);
        if (kept == vertex.source) continue;
        const glm::vec3 position = mesh.vertices[kept].position;
        mesh.moved = std::max(mesh.moved, glm::distance(Point(position), Point(vertex.position)));
        vertex.position = position;
    }
    return mesh.moved > 0;
}

void split_t_junctions(Triangles& mesh) {
    Zipper(mesh).zip();
}

} // namespace gnomon::lod
