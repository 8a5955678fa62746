#include "lod/hierarchy.h"

#include "lod/collapse.h"
#include "lod/deviation.h"
#include "lod/islands.h"

#include <array>
#include <cfloat>
#include <cmath>

namespace gnomon::lod {
namespace {

constexpr size_t kRootTriangles = 32;
// So few triangles bend too sharply for costs to tell how far they stand out from the surface.
constexpr size_t kMostCoarseTriangles = 128;
// A level that keeps more of the triangles is not worth its memory.
constexpr double kMostKept = 0.8;
// Lower gives more levels, and so fewer triangles at a given error, for more time and memory.
constexpr double kSteepestRise = 1.8;
// Where cover holds collapses back, there are fewer to choose from, and the last ones of a level cost more.
constexpr double kSteepestRiseKeepingCover = 1.4;
// Levels that are this many times smaller than the mesh cost next to nothing, so they come at finer steps.
constexpr size_t kFineStepsReduction = 16;
// Leaves room for every error to stay under kNoCoarser.
constexpr double kFurthestSimplified = 1e27;

// Keeps about `quarters` fourths of the triangles.
void remove_triangles(Group& group, Collapser& collapser, Islands& islands, double inherited_error, double end_error,
                      size_t quarters) {
    const size_t kept = group.triangle_count * quarters / 4;
    const size_t target = kept > size_t{4} * kClusterTriangles ? kept - kept % kClusterTriangles : kept;
    const size_t worthwhile = std::max(group.triangle_count * 7 / 10, kept);
    // Up to here the error is paid for already.
    double free_cost = std::max(collapser.noise(), 0.7 * inherited_error);
    double usual_cost = 0.5 * inherited_error;
    for (;;) {
        const double cost = std::min(collapser.next_cost(), islands.next_cost());
        if (cost >= end_error) return;
        if (cost > free_cost) {
            if (group.triangle_count > worthwhile) usual_cost = std::max(usual_cost, cost);
            // What came cheaply gets a level of its own, so that it does not wait for a far greater error.
            const double rise = collapser.has_kept_cover() ? kSteepestRiseKeepingCover : kSteepestRise;
            if (group.triangle_count <= target || cost > rise * usual_cost) return;
        }
        if (cost < islands.next_cost()) {
            collapser.try_next();
        } else {
            if (group.triangle_count > target) free_cost = std::max(free_cost, 1.25 * cost);
            islands.thin_next();
        }
    }
}

// Returns the error, or kNoCoarser if too little came of it.
double simplify(Group& group, double inherited_error, const Rules& rules, const WholeMesh& whole, size_t quarters) {
    const size_t before = group.triangle_count;
    std::vector<Point> earlier(before <= kMostCoarseTriangles ? group.corners.size() : 0);
    for (uint32_t corner = 0; corner < earlier.size(); ++corner) earlier[corner] = group.position_at(corner);
    Islands islands(group, rules.motion, rules.has_uvts);
    Cover cover(group, whole);
    Collapser collapser(group, cover, rules.motion, islands.collapse_limits());
    remove_triangles(group, collapser, islands, inherited_error, rules.end_error, quarters);
    if (static_cast<double>(group.triangle_count) > kMostKept * static_cast<double>(before)) return kNoCoarser;

    // Error samples show where surface was lost, but not where it was added or where its mask slid.
    double unseen =
        std::max({collapser.worst_cost(), islands.worst_cost(), std::hypot(inherited_error, collapser.worst_slide())});
    if (!earlier.empty())
        unseen = measure_bulge(group, earlier, unseen - 0.5 * inherited_error) + 0.5 * inherited_error;
    islands.drop_error_samples();
    const double error = measure_deviation(group, unseen);
    islands.grow(whole.bounds);
    cover.store_losses();
    return error;
}

double area_of(const LooseCluster& cluster) {
    const auto at = [&](size_t corner) { return Point(cluster.vertices[cluster.corners[corner]].position); };
    double area = 0;
    for (size_t i = 0; i < cluster.corners.size(); i += 3)
        area += 0.5 * glm::length(glm::cross(at(i + 1) - at(i), at(i + 2) - at(i)));
    return area;
}

// Each level is cut along other directions, so that a border which was locked in one lies inside a group in the next.
glm::dmat3 cutting_frame(uint32_t round) {
    const double turn = 2.4 * round;
    const double tilt = 0.9 * round;
    const Point x(std::cos(turn), std::sin(turn), 0);
    const Point z(std::sin(tilt) * x.y, -std::sin(tilt) * x.x, std::cos(tilt));
    return {x, glm::cross(z, x), z};
}

class Builder {
public:
    Builder(std::vector<LooseCluster>& clusters, size_t source_count, const Rules& rules)
        : clusters_(clusters), uses_(source_count), rules_(rules), roots_(clusters.size()) {
        std::iota(roots_.begin(), roots_.end(), 0U);
        for (const LooseCluster& cluster : clusters) {
            whole_.bounds.add(cluster.bounds);
            whole_.area += area_of(cluster);
        }
    }

    void build() {
        size_t triangles = root_triangles();
        const size_t few = triangles / kFineStepsReduction;
        // Other groups may succeed where these failed, but not if there is only one.
        for (uint32_t round = 1, failures = 0; triangles > kRootTriangles && failures < 2; ++round) {
            const bool is_one_group = roots_.size() <= kGroupClusters;
            quarters_kept_ = triangles > few ? 2 : 3;
            add_level(round);
            const size_t left = root_triangles();
            failures = left < triangles - triangles / 16 ? 0 : failures + (is_one_group ? 2 : 1);
            triangles = left;
        }
    }

private:
    size_t root_triangles() const {
        size_t corners = 0;
        for (const uint32_t root : roots_) corners += clusters_[root].corners.size();
        return corners / 3;
    }

    void add_level(uint32_t level) {
        const glm::dmat3 frame = cutting_frame(level);
        std::vector<Item> items;
        items.reserve(roots_.size());
        for (const uint32_t root : roots_) {
            const Bounds& bounds = clusters_[root].bounds;
            // A quarter keeps the turned centre within a float's range.
            items.push_back({0.25 * (bounds.low + bounds.high) * frame, root});
        }
        std::vector<std::span<Item>> groups;
        cut_into_runs(items, kGroupClusters, groups);
        find_shared_sources(groups);

        roots_.clear();
        for (const std::span<Item> members : groups) {
            if (replace(members, level)) continue;
            for (const Item& member : members) roots_.push_back(member.index);
        }
    }

    void find_shared_sources(const std::vector<std::span<Item>>& groups) {
        // Groups are numbered on from level to level, so what earlier levels left needs no clearing.
        const uint32_t first = groups_seen_ + 1;
        for (const std::span<Item> members : groups) {
            const uint32_t group = ++groups_seen_;
            for (const Item& member : members) {
                for (const Vertex& vertex : clusters_[member.index].vertices) {
                    SourceUse& use = uses_[vertex.source];
                    if (use.group != group) use.shared = use.group >= first;
                    use.group = group;
                }
            }
        }
    }

    // False if the group will not simplify.
    bool replace(std::span<const Item> members, uint32_t level) {
        Group group = gather_group(clusters_, members, uses_, rules_.has_uvts);
        if (glm::length(group.bounds.low) + glm::length(group.bounds.high) > kFurthestSimplified) return false;
        float inherited_error = 0;
        for (const Item& member : members)
            inherited_error = std::max(inherited_error, clusters_[member.index].own_error);
        const auto error = std::max(
            static_cast<float>(simplify(group, inherited_error, rules_, whole_, quarters_kept_)), inherited_error);
        if (error >= rules_.end_error) return false;

        std::vector<LooseCluster> coarser = split_group(std::move(group));
        std::vector<glm::vec4> spheres;
        spheres.reserve(members.size() + coarser.size());
        for (const Item& member : members) spheres.push_back(clusters_[member.index].spheres.own);
        for (const LooseCluster& cluster : coarser) spheres.push_back(sphere_of(cluster.bounds));
        const glm::vec4 sphere = sphere_round(spheres);
        for (const Item& member : members) {
            LooseCluster& cluster = clusters_[member.index];
            cluster.coarser_error = error;
            cluster.spheres.coarser = sphere;
            cluster.error_samples = std::vector<ErrorSample>();
            cluster.cover_losses = std::vector<CoverLoss>();
        }
        for (LooseCluster& cluster : coarser) {
            cluster.level = level;
            cluster.own_error = error;
            cluster.spheres = {sphere, sphere};
            roots_.push_back(static_cast<uint32_t>(clusters_.size()));
            clusters_.push_back(std::move(cluster));
        }
        return true;
    }

    std::vector<LooseCluster>& clusters_;
    std::vector<SourceUse> uses_;
    const Rules& rules_;
    std::vector<uint32_t> roots_; // those with nothing coarser yet
    WholeMesh whole_;
    uint32_t groups_seen_ = 0;
    size_t quarters_kept_ = 2; // by the level being made
};

std::vector<ErrorSample> sample_each_vertex(const Triangles& mesh) {
    std::vector<uint32_t> corners(mesh.vertices.size(), kNone);
    for (auto corner = static_cast<uint32_t>(mesh.indices.size()); corner-- > 0;)
        corners[mesh.vertices[mesh.indices[corner]].source] = corner;
    std::erase(corners, kNone);
    std::vector<ErrorSample> error_samples(corners.size());
    for (size_t i = 0; i < corners.size(); ++i)
        error_samples[i] = {mesh.vertices[mesh.indices[corners[i]]].position, corners[i]};
    return error_samples;
}

} // namespace

glm::vec4 sphere_round(std::span<const glm::vec4> spheres) {
    Bounds bounds;
    for (const glm::dvec4 sphere : spheres) bounds.add({Point(sphere) - sphere.w, Point(sphere) + sphere.w});
    const Point middle = glm::clamp(0.5 * (bounds.low + bounds.high), -double{FLT_MAX}, double{FLT_MAX});
    const glm::vec3 centre = split(middle).high;
    double radius = 0;
    for (const glm::dvec4 sphere : spheres)
        radius = std::max(radius, glm::distance(Point(sphere), Point(centre)) + sphere.w);
    // The margin keeps nested spheres in order through a shader's rounding.
    return {centre, std::min(radius * 1.0001, double{FLT_MAX})};
}

glm::vec4 sphere_of(const Bounds& bounds) {
    const std::array ends{glm::vec4(bounds.low, 0), glm::vec4(bounds.high, 0)};
    return sphere_round(ends);
}

std::vector<LooseCluster> build_hierarchy(Triangles mesh, const Rules& rules) {
    std::vector<LooseCluster> clusters = split_into_clusters(mesh, sample_each_vertex(mesh), {});
    for (LooseCluster& cluster : clusters) cluster.spheres.coarser = cluster.spheres.own = sphere_of(cluster.bounds);
    const size_t source_count = mesh.vertices.size();
    mesh = {};
    Builder(clusters, source_count, rules).build();
    return clusters;
}

} // namespace gnomon::lod
