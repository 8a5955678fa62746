#include "lod/islands.h"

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
constexpr double kInfinity = std::numeric_limits<double>::infinity();

} // namespace

Islands::Islands(Group& group, const Motion& motion, bool has_uvts)
    : group_(group), motion_(motion), island_of_(group.points.size(), kNone), next_in_island_(group.points.size()) {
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
    drop_laid_parts(free_islands_, parts_, has_uvts);
    form_merge_groups();
}

void Islands::measure_islands() {
    parts_.resize(islands_.size());
    for (uint32_t i = 0; i < group_.corners.size(); i += 3) {
        const uint32_t number = island_of_[group_.corners[i].point];
        if (islands_[number].locked) continue;
        parts_[number].add(group_.position_at(i), group_.position_at(i + 1), group_.position_at(i + 2));
        ++islands_[number].triangles;
    }
    for (uint32_t i = 0; i < islands_.size(); ++i) {
        Island& island = islands_[i];
        if (island.locked) continue;
        parts_[i].average(group_.points[island.first_point].position);
        for (uint32_t point = island.first_point; point != kNone; point = next_in_island_[point]) {
            island.bounds.add(group_.points[point].position);
            parts_[i].reach(group_.points[point].position);
        }
        island.pivot = parts_[i].centre;
        if (motion_.kind == Motion::Kind::free) {
            const uint32_t source = group_.points[island.first_point].source;
            if (!motion_.is_apart(source)) continue;
            island.pivot = motion_.pivots[source];
        }
        free_islands_.push_back({parts_[i].centre, i});
    }
}

void Islands::form_merge_groups() {
    const auto radius_of = [&](const Item& item) { return parts_[item.index].radius; };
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
        area += parts_[member.index].area;
        middle += parts_[member.index].centre / static_cast<double>(members.size());
    }
    // The one in the middle stays, unless it would have to grow much more than the others.
    std::ranges::sort(members, {}, [&](const Item& member) {
        const Part& part = parts_[member.index];
        return std::tuple(part.area * (kMergeGroupSize + 1) < area, squared(part.centre - middle), member.index);
    });
    const Part& kept = parts_[members[0].index];
    const double growth = kept.area > 0 ? std::sqrt(area / kept.area) : 1;
    double cost = 0.5 * growth * kept.radius;
    for (const Item& member : members.subspan(1)) {
        // With no neighbour to stand in for it, a part stays until it is smaller than the error.
        const Part& part = parts_[member.index];
        const double gap = glm::distance(part.centre, kept.centre) - growth * kept.radius;
        cost = std::max(cost, std::clamp(gap, 0.5 * part.radius, 2 * part.radius));
    }
    return {members, growth, cost};
}

std::vector<double> Islands::collapse_limits() const {
    std::vector<double> limits(group_.points.size(), kInfinity);
    for (size_t point = 0; point < limits.size(); ++point) {
        const Island& island = islands_[island_of_[point]];
        const Part& part = parts_[island_of_[point]];
        if (island.locked || part.radius == 0) continue;
        // Area over radius is a measure of a long part's thickness.
        limits[point] = island.triangles > kMostPlainTriangles
                            ? 0.5 * part.radius
                            : std::min(0.15 * part.radius, 0.03 * part.area / part.radius);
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
            group_.remove_point(point);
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
        const auto scaled = [&](Point p) { return island.pivot + (p - island.pivot) * island.growth; };
        if (motion_.kind == Motion::Kind::free) return scaled(position);
        const Point under = glm::max(room.low - scaled(island.bounds.low), 0.0);
        const Point over = glm::max(scaled(island.bounds.high) - room.high, 0.0);
        return glm::clamp(scaled(position) + under - over, room.low - margin, room.high + margin);
    };
    for (uint32_t point = 0; point < group_.points.size(); ++point) {
        Group::Node& node = group_.points[point];
        node.position = grown(point, node.position);
        node.growth *= static_cast<float>(islands_[island_of_[point]].growth);
    }
    for (ErrorSample& sample : group_.error_samples)
        sample.position = grown(group_.corners[sample.corner].point, sample.position);
}

} // namespace gnomon::lod
