#include "lod/cover.h"

#include <cmath>
#include <utility>

namespace gnomon::lod {
namespace {

// The six axes of an icosahedron are (0, +-kShort, kLong) and its turns.
constexpr double kShort = 0.5257311;
constexpr double kLong = 0.8506508;

// Normals that cancel to under this share of their area go most of the way round something. The end of a tube has
// neighbours on one side only.
constexpr double kWireFacing = 0.5;
constexpr double kWireFacingAtBorder = 0.8;
// Shares of a patch's cover that it may lose or gain for nothing. From one side, other patches mostly make up for it.
constexpr double kFreeShare = 0.03;
constexpr double kFreeShareFromOneSide = 0.2;
// A loss from one side counts for less, or a far statue would keep every limb round.
constexpr double kOneSideWeight = 0.25;
// At an error of this share of its size, a mesh is four texels from corner to corner.
constexpr double kTinyMeshShare = 0.125;

// From the average direction, half of an area shows, so each side counts twice.
inline CoverAreas seen_from_all_sides(const Point& normal) {
    const Point s = 2 * kShort * normal;
    const Point l = 2 * kLong * normal;
    return {glm::length(normal),
            {std::abs(l.z + s.y), std::abs(l.y + s.x), std::abs(l.x + s.z)},
            {std::abs(l.z - s.y), std::abs(l.y - s.x), std::abs(l.x - s.z)}};
}

} // namespace

// A tiny mesh must get simple whatever it loses, or a forest would be dear. A solid one has more to lose, and waits.
Cover::Cover(Group& group, const WholeMesh& mesh)
    : group_(group),
      room_(mesh.bounds),
      mesh_size_(mesh.size()),
      most_cost_(std::max(kTinyMeshShare * mesh_size_, 0.5 * mesh.area / mesh_size_)),
      patches_(group.points.size()),
      lost_(group.points.size()) {
    for (uint32_t first = 0; first < group.corners.size(); first += 3) {
        const Group::Corner corner = group.corners[first];
        const Point third = rim_opposite(first).normal_with(group.position_of(corner.point)) * (1.0 / 3);
        const double area = glm::length(third);
        for (const uint32_t point : {corner.point, corner.next, corner.previous}) {
            patches_[point].facing += third;
            patches_[point].area += area;
        }
    }
    for (const CoverLoss& loss : group.cover_losses) lost_[group.corners[loss.corner].point] += loss.areas;
}

inline Cover::Rim Cover::rim_opposite(uint32_t corner) const {
    const Point& start = group_.position_of(group_.corners[corner].next);
    return {start, 0.5 * (group_.position_of(group_.corners[corner].previous) - start)};
}

// Of the triangles that the rims make with `apex`. A sheet is measured only face on, since flattening its bumps lets no
// light through.
Cover::Measure Cover::measure(std::span<const Rim> rims, const Point& apex) const {
    if (is_wire_) {
        CoverAreas areas;
        for (const Rim& rim : rims) areas += seen_from_all_sides(rim.normal_with(apex));
        return {areas};
    }
    double sum = 0;
    double overturned = 0;
    for (const Rim& rim : rims) {
        const double area = glm::dot(rim.normal_with(apex), sheet_normal_);
        sum += area;
        overturned += 0.5 * (std::abs(area) - area);
    }
    return {{sum}, overturned};
}

bool Cover::consider(const Fan& fan, bool at_border) {
    from_ = fan.from;
    to_ = fan.to;
    Point facing = patches_[from_].facing + patches_[to_].facing;
    double area = patches_[from_].area + patches_[to_].area;
    for (const uint32_t corner : fan.staying) {
        const Patch& neighbour = patches_[group_.corners[corner].next];
        facing += neighbour.facing;
        area += neighbour.area;
    }
    const double most_facing = (at_border ? kWireFacingAtBorder : kWireFacing) * area;
    is_wire_ = squared(facing) <= most_facing * most_facing;
    is_exposed_ = is_wire_ || at_border;
    if (!is_exposed_) return false;

    sheet_normal_ = is_wire_ ? Point(0) : glm::normalize(facing);
    rims_.resize(fan.going.size() + fan.staying.size());
    const auto measure_now = [&](std::span<const Group::Index> corners, size_t first, uint32_t point) {
        for (size_t i = 0; i < corners.size(); ++i) rims_[first + i] = rim_opposite(corners[i]);
        return measure(std::span(rims_).subspan(first, corners.size()), group_.position_of(point));
    };
    const Measure at_from = measure_now(fan.at_from(), 0, from_);
    const Measure at_to = measure_now(fan.at_to(), fan.staying_at_from, to_);
    const Measure going = measure_now(fan.going, fan.staying.size(), from_);
    rims_.resize(fan.staying.size());
    owed_ = lost_[from_];
    for (const CoverAreas* areas : {&std::as_const(lost_[to_]), &at_from.areas, &at_to.areas, &going.areas})
        owed_ += *areas;
    overturned_ = at_from.overturned + at_to.overturned;
    return true;
}

double Cover::cost_at(const Point& position) const {
    const double area = patches_[from_].area + patches_[to_].area;
    if (area == 0) return 0;
    const Measure after = measure(rims_, position);
    const CoverAreas lost = owed_ - after.areas;
    double excess = std::abs(lost.whole) - kFreeShare * area;
    if (is_wire_) {
        const auto largest = [](const Point& v) {
            return std::max(std::abs(v.x), std::max(std::abs(v.y), std::abs(v.z)));
        };
        const double side = std::max(largest(lost.sides), largest(lost.mirrored_sides));
        excess = std::max(excess, kOneSideWeight * (side - kFreeShareFromOneSide * area));
    } else {
        // A triangle that turns over lies on others, and the sum no longer says what is covered.
        excess += std::max(after.overturned - overturned_, 0.0);
    }
    return std::clamp(excess / area * mesh_size_, 0.0, most_cost_);
}

// By Newton's method. A sheet's area is linear in the position, and needs one step.
Point Cover::balanced(Point position) const {
    for (int step = 0; step < (is_wire_ ? 2 : 1); ++step) {
        Point gradient(0);
        double lost = owed_.whole;
        for (const Rim& rim : rims_) {
            const Point normal = rim.normal_with(position);
            const Point unit = is_wire_ && normal != Point(0) ? glm::normalize(normal) : sheet_normal_;
            gradient += glm::cross(unit, rim.half_side);
            lost -= glm::dot(normal, unit);
        }
        // Where the area hardly depends on the position, the step would be a leap.
        if (squared(gradient) <= std::abs(lost)) break;
        position += gradient * (lost / squared(gradient));
    }
    // Every instance is culled by the bounds of all its levels.
    const double margin = 0.01 * mesh_size_;
    return glm::clamp(position, room_.low - margin, room_.high + margin);
}

void Cover::collapse_to(const Point& position) {
    patches_[to_].facing += patches_[from_].facing;
    patches_[to_].area += patches_[from_].area;
    if (is_exposed_) {
        lost_[to_] = owed_ - measure(rims_, position).areas;
    } else {
        lost_[to_] += lost_[from_];
    }
}

void Cover::store_losses() {
    group_.cover_losses.clear();
    for (uint32_t point = 0; point < patches_.size(); ++point) {
        if (lost_[point] != CoverAreas() && !group_.ring_of(point).empty())
            group_.cover_losses.push_back({lost_[point], group_.ring_of(point)[0]});
    }
}

} // namespace gnomon::lod
