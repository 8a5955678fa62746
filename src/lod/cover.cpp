#include "lod/cover.h"

#include <cmath>

namespace gnomon::lod {
namespace {

// The axes of an icosahedron.
constexpr double kShort = 0.5257311;
constexpr double kLong = 0.8506508;
constexpr std::array<Point, kCoverDirections> kDirections{{{0, kShort, kLong},
                                                           {0, -kShort, kLong},
                                                           {kShort, kLong, 0},
                                                           {-kShort, kLong, 0},
                                                           {kLong, 0, kShort},
                                                           {kLong, 0, -kShort}}};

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

} // namespace

// A tiny mesh must get simple whatever it loses, or a forest would be dear. A solid one has more to lose, and waits.
Cover::Cover(Group& group, const WholeMesh& mesh)
    : group_(group),
      room_(mesh.bounds),
      mesh_size_(mesh.size()),
      most_cost_(std::max(kTinyMeshShare * mesh_size_, 0.5 * mesh.area / mesh_size_)),
      patches_(group.points.size()) {
    for (uint32_t first = 0; first < group.corners.size(); first += 3) {
        const Point third = rim_opposite(first).normal_with(group.position_at(first)) * (1.0 / 3);
        const double area = glm::length(third);
        for (uint32_t corner = first; corner < first + 3; ++corner) {
            patches_[group.corners[corner].point].facing += third;
            patches_[group.corners[corner].point].area += area;
        }
    }
    for (const CoverLoss& loss : group.cover_losses) patches_[group.corners[loss.corner].point].lost += loss.areas;
}

Cover::Rim Cover::rim_opposite(uint32_t corner) const {
    const Point start = group_.position_at(next_corner(corner));
    return {start, 0.5 * (group_.position_at(previous_corner(corner)) - start)};
}

// A sheet is measured only face on, since flattening its bumps lets no light through.
void Cover::add_cover(CoverAreas& areas, Point normal, double sign) const {
    areas.whole += sign * (is_wire_ ? glm::length(normal) : glm::dot(normal, sheet_normal_));
    if (!is_wire_) return;
    // From the average direction, half of an area shows.
    for (size_t i = 0; i < kCoverDirections; ++i)
        areas.sides[i] += 2 * sign * std::abs(glm::dot(normal, kDirections[i]));
}

bool Cover::consider(const Fan& fan, bool at_border) {
    from_ = &patches_[fan.from];
    to_ = &patches_[fan.to];
    Point facing = from_->facing + to_->facing;
    double area = from_->area + to_->area;
    for (const uint32_t corner : fan.staying) {
        const Patch& neighbour = patches_[group_.corners[next_corner(corner)].point];
        facing += neighbour.facing;
        area += neighbour.area;
    }
    is_wire_ = glm::length(facing) <= (at_border ? kWireFacingAtBorder : kWireFacing) * area;
    is_exposed_ = is_wire_ || at_border;
    if (!is_exposed_) return false;

    sheet_normal_ = is_wire_ ? Point(0) : glm::normalize(facing);
    owed_ = from_->lost;
    owed_ += to_->lost;
    overturned_ = 0;
    rims_.clear();
    for (const uint32_t corner : fan.staying) {
        const Point normal = rims_.emplace_back(rim_opposite(corner)).normal_with(group_.position_at(corner));
        add_cover(owed_, normal, 1);
        overturned_ += std::max(-glm::dot(normal, sheet_normal_), 0.0);
    }
    for (const uint32_t corner : fan.going)
        add_cover(owed_, rim_opposite(corner).normal_with(group_.position_at(corner)), 1);
    return true;
}

CoverAreas Cover::lost_at(Point position) const {
    CoverAreas lost = owed_;
    for (const Rim& rim : rims_) add_cover(lost, rim.normal_with(position), -1);
    return lost;
}

double Cover::cost_at(Point position) const {
    const double area = from_->area + to_->area;
    if (area == 0) return 0;
    const CoverAreas lost = lost_at(position);
    double excess = std::abs(lost.whole) - kFreeShare * area;
    if (is_wire_) {
        for (const double side : lost.sides)
            excess = std::max(excess, kOneSideWeight * (std::abs(side) - kFreeShareFromOneSide * area));
    } else {
        // A triangle that turns over lies on others, and the sum no longer says what is covered.
        double overturned = 0;
        for (const Rim& rim : rims_) overturned += std::max(-glm::dot(rim.normal_with(position), sheet_normal_), 0.0);
        excess += std::max(overturned - overturned_, 0.0);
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

void Cover::collapse_to(Point position) {
    to_->facing += from_->facing;
    to_->area += from_->area;
    to_->lost += from_->lost;
    if (is_exposed_) to_->lost = lost_at(position);
}

void Cover::store_losses() {
    group_.cover_losses.clear();
    for (uint32_t point = 0; point < patches_.size(); ++point) {
        if (patches_[point].lost == CoverAreas()) continue;
        group_.any_corner_at(point, [&](uint32_t corner) {
            group_.cover_losses.push_back({patches_[point].lost, corner});
            return true;
        });
    }
}

} // namespace gnomon::lod
