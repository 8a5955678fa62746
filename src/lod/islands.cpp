#include "lod/islands.h"

#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace gnomon::lod {
namespace {

// Cards share no vertices, so halving them would take more memory than all the levels of a smooth mesh.
constexpr size_t kMergeGroupSize = 3;
// An island with more has triangles to spare, however thin it is.
constexpr uint32_t kMostPlainTriangles = 48;
// Enough that leaves are seldom parallel by chance.
constexpr size_t kJudgedTogether = 32;
constexpr double kParallelSine = 0.25;
// Cut-outs are mostly leaves, and those of one twig lie roughly alike.
constexpr double kMaskedParallelSine = 0.1;
// Parts that are further apart cover so little that they will not overlap when they grow.
constexpr double kCrowdedRadii = 2;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Whether two cards, or two rods, are at an angle of under that sine. Cubes and balls are parallel however they lie.
bool are_parallel(const glm::dmat3& lie, const glm::dmat3& other, double sine) {
    const auto norm = [](const glm::dmat3& m) { return squared(m[0]) + squared(m[1]) + squared(m[2]); };
    const glm::dmat3 even(1.0 / 3);
    return norm(lie - other) < 1.5 * sine * sine * (norm(lie - even) + norm(other - even) + 0.02);
}

} // namespace

Islands::Islands(Group& group, bool has_uvts)
    : group_(group), island_of_(group.points.size(), kNone), next_in_island_(group.points.size()) {
    DisjointSets joined(group.points.size());
    for (size_t i = 0; i < group.corners.size(); i += 3)
        joined.join({group.corners[i].point, group.corners[i + 1].point, group.corners[i + 2].point});
    for (uint32_t point = 0; point < group.points.size(); ++point) {
        uint32_t& number = island_of_[joined.find(point)];
        if (number == kNone) {
            number = static_cast<uint32_t>(islands_.size());
            islands_.emplace_back();
        }
        island_of_[point] = number;
        Island& island = islands_[number];
        next_in_island_[point] = std::exchange(island.first_point, point);
        island.locked = island.locked || group.points[point].locked;
    }
    measure_islands();
    find_laid_islands(has_uvts ? kMaskedParallelSine : kParallelSine);
    form_merge_groups();
}

void Islands::measure_islands() {
    for (uint32_t i = 0; i < group_.corners.size(); i += 3) {
        Island& island = islands_[island_of_[group_.corners[i].point]];
        if (island.locked) continue;
        const Point a = group_.position_at(i);
        const Point b = group_.position_at(i + 1);
        const Point c = group_.position_at(i + 2);
        const Point normal = 0.5 * glm::cross(b - a, c - a);
        const double area = glm::length(normal);
        if (area > 0) island.lie += glm::outerProduct(normal, normal / area);
        ++island.triangles;
        island.area += area;
        island.centre += (a + b + c) * (area / 3);
    }
    for (Island& island : islands_) {
        if (island.locked) continue;
        if (island.area > 0) island.lie /= island.area;
        island.centre = island.area > 0 ? island.centre / island.area : group_.points[island.first_point].position;
        for (uint32_t point = island.first_point; point != kNone; point = next_in_island_[point]) {
            island.bounds.add(group_.points[point].position);
            island.radius = std::max(island.radius, glm::distance(group_.points[point].position, island.centre));
        }
    }
}

void Islands::find_laid_islands(double parallel_sine) {
    for (uint32_t i = 0; i < islands_.size(); ++i) {
        if (!islands_[i].locked) free_islands_.push_back({islands_[i].centre, i});
    }
    std::vector<std::span<Item>> runs;
    cut_into_runs(free_islands_, kJudgedTogether, runs);
    for (const std::span<Item> run : runs) {
        if (!are_laid(run, parallel_sine)) continue;
        for (const Item& item : run) islands_[item.index].laid = true;
    }
    std::erase_if(free_islands_, [&](const Item& item) { return islands_[item.index].laid; });
}

// Whether the parts are close to their nearest few, and parallel to them far more often than chance would have it.
bool Islands::are_laid(std::span<const Item> neighbours, double parallel_sine) const {
    size_t pairs = 0;
    size_t laid_pairs = 0;
    for (const Item& item : neighbours) {
        const Island& island = islands_[item.index];
        std::array<std::pair<double, uint32_t>, 3> nearest;
        nearest.fill({kInfinity, kNone});
        for (const Item& other : neighbours) {
            std::pair candidate(squared(Point(other.centre) - Point(item.centre)), other.index);
            if (other.index == item.index || candidate.first >= nearest.back().first) continue;
            for (auto& place : nearest) {
                if (candidate < place) std::swap(candidate, place);
            }
        }
        for (const auto& [squared_distance, index] : nearest) {
            if (index == kNone) break;
            const double reach = kCrowdedRadii * (island.radius + islands_[index].radius);
            ++pairs;
            if (squared_distance < reach * reach && are_parallel(island.lie, islands_[index].lie, parallel_sine))
                ++laid_pairs;
        }
    }
    return 3 * laid_pairs > pairs;
}

void Islands::form_merge_groups() {
    const auto radius_of = [&](const Item& item) { return islands_[item.index].radius; };
    std::ranges::sort(free_islands_, {}, [&](const Item& item) { return std::pair(radius_of(item), item.index); });

    std::vector<std::span<Item>> runs;
    for (auto first = free_islands_.begin(); first != free_islands_.end();) {
        const auto last = std::ranges::upper_bound(first, free_islands_.end(), 2.5 * radius_of(*first), {}, radius_of);
        cut_into_runs({first, last}, kMergeGroupSize, runs);
        first = last;
    }
    for (const std::span<Item> run : runs) {
        if (run.size() > 1) merge_groups_.push_back(merge_group_of(run));
    }
    std::ranges::sort(merge_groups_, {}, [](const MergeGroup& merge_group) {
        return std::pair(merge_group.cost, merge_group.members[0].index);
    });
}

Islands::MergeGroup Islands::merge_group_of(std::span<Item> members) const {
    double area = 0;
    Point middle(0);
    for (const Item& member : members) {
        area += islands_[member.index].area;
        middle += islands_[member.index].centre / static_cast<double>(members.size());
    }
    // The one in the middle stays, unless it would have to grow much more than the others.
    std::ranges::sort(members, {}, [&](const Item& member) {
        const Island& island = islands_[member.index];
        return std::tuple(island.area * (kMergeGroupSize + 1) < area, squared(island.centre - middle), member.index);
    });
    const Island& kept = islands_[members[0].index];
    const double growth = kept.area > 0 ? std::sqrt(area / kept.area) : 1;
    double cost = 0.5 * growth * kept.radius;
    for (const Item& member : members.subspan(1)) {
        // With no neighbour to stand in for it, a part stays until it is smaller than the error.
        const Island& island = islands_[member.index];
        const double gap = glm::distance(island.centre, kept.centre) - growth * kept.radius;
        cost = std::max(cost, std::clamp(gap, 0.5 * island.radius, 2 * island.radius));
    }
    return {members, growth, cost};
}

std::vector<double> Islands::collapse_limits() const {
    std::vector<double> limits(group_.points.size(), kInfinity);
    for (size_t point = 0; point < limits.size(); ++point) {
        const Island& island = islands_[island_of_[point]];
        if (island.locked || island.radius == 0) continue;
        // Area over radius is a measure of a long part's thickness.
        limits[point] = island.triangles > kMostPlainTriangles
                            ? 0.5 * island.radius
                            : std::min(0.15 * island.radius, 0.03 * island.area / island.radius);
    }
    return limits;
}

double Islands::next_cost() const {
    if (thinned_ == merge_groups_.size()) return kInfinity;
    return merge_groups_[thinned_].cost;
}

void Islands::thin_next() {
    const MergeGroup& merge_group = merge_groups_[thinned_++];
    islands_[merge_group.members[0].index].growth = merge_group.growth;
    for (const Item& member : merge_group.members.subspan(1)) {
        Island& island = islands_[member.index];
        island.removed = true;
        for (uint32_t point = island.first_point; point != kNone; point = next_in_island_[point])
            group_.for_corners_at(point, [&](uint32_t corner) { group_.remove_triangle_at(corner); });
    }
}

void Islands::drop_error_samples() {
    if (thinned_ == 0) return;
    std::erase_if(group_.error_samples, [&](const ErrorSample& sample) {
        return islands_[island_of_[group_.corners[sample.corner].point]].removed;
    });
}

void Islands::grow(const Bounds& room) {
    if (thinned_ == 0) return;
    const double margin = 0.03 * glm::distance(room.low, room.high);
    const auto grown = [&](uint32_t point, Point position) {
        const Island& island = islands_[island_of_[point]];
        if (island.growth == 1) return position;
        const auto scaled = [&](Point p) { return island.centre + (p - island.centre) * island.growth; };
        const Point under = glm::max(room.low - scaled(island.bounds.low), 0.0);
        const Point over = glm::max(scaled(island.bounds.high) - room.high, 0.0);
        return glm::clamp(scaled(position) + under - over, room.low - margin, room.high + margin);
    };
    for (uint32_t point = 0; point < group_.points.size(); ++point)
        group_.points[point].position = grown(point, group_.points[point].position);
    for (ErrorSample& sample : group_.error_samples)
        sample.position = grown(group_.corners[sample.corner].point, sample.position);
}

} // namespace gnomon::lod
