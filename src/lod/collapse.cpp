#include "lod/collapse.h"

#include "lod/deviation.h"

#include <array>
#include <cmath>
#include <utility>

namespace gnomon::lod {
namespace {

// A point gathers a dozen planes or more, so the root of their sum overstates the distance. Planes are not weighted by
// area, or the narrow rim of a plank would count for nothing.
constexpr double kCostPerRootQuadric = 0.25;
constexpr double kSampleWeight = 0.6;
// Another mesh may meet this one at its border, and light would come through the gap.
constexpr double kBorderWeight = 5;
// Holes that merge keep their area, but show as blotches unless they stay well under a texel.
constexpr double kMergingHolesWeight = 4;
// Among free collapses, short edges go first, which keeps fans small.
constexpr double kCostPerLength = 1e-8;
constexpr size_t kLargestFan = 96;

double cross(glm::dvec2 a, glm::dvec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A triangle's two edges from one corner, and how its UVTs change along them.
struct Mapping {
    Point next;
    Point previous;
    glm::dvec3 to_next;
    glm::dvec3 to_previous;

    double squared_reach(Point move) const { return std::max({squared(move), squared(next), squared(previous)}); }

    // In both, the corner makes a move, and its value changes.
    double squared_uv_slide(Point move, glm::dvec2 change) const {
        const glm::dvec2 uv_next = to_next;
        const glm::dvec2 uv_previous = to_previous;
        const double area = cross(uv_next, uv_previous);
        if (area == 0) {
            const bool is_one_uv = change == glm::dvec2(0) && change == uv_next && change == uv_previous;
            return is_one_uv ? 0 : squared(move);
        }
        const Point mapped = (next * cross(change, uv_previous) + previous * cross(uv_next, change)) / area;
        return std::min(squared(mapped - move), squared_reach(move));
    }

    double squared_transparency_slide(Point move, double change) const {
        if (to_next.z == 0 && to_previous.z == 0) return change == 0 ? 0 : squared(move);
        const Point normal = glm::cross(next, previous);
        if (normal == Point(0)) return squared(move);
        const Point gradient = glm::cross(previous * to_next.z - next * to_previous.z, normal) / squared(normal);
        const double miss = change - glm::dot(gradient, move);
        return std::min(miss * miss / squared(gradient), squared_reach(move));
    }
};

} // namespace

Collapser::Collapser(Group& group, Cover& cover, std::vector<double> limits, bool has_uvts)
    : group_(group),
      cover_(cover),
      limits_(std::move(limits)),
      has_uvts_(has_uvts),
      origin_(0.5 * (group.bounds.low + group.bounds.high)),
      noise_(2e-7 * (glm::length(origin_) + glm::distance(group.bounds.low, group.bounds.high))),
      states_(group.points.size()),
      queue_(group.corners.size()) {
    add_planes();
    add_edges();
}

void Collapser::add_planes() {
    std::vector<Point> normals(group_.removed.size());
    for (uint32_t first = 0; first < group_.corners.size(); first += 3) {
        const Point a = group_.position_at(first);
        normals[first / 3] = plane_normal(group_.position_at(first + 1) - a, group_.position_at(first + 2) - a);
        const Quadric plane = Quadric::of_plane(normals[first / 3], a - origin_);
        for (uint32_t corner = first; corner < first + 3; ++corner)
            states_[group_.corners[corner].point].quadric += plane;
    }
    // These draw the surface back to the host's, from which earlier levels have let it drift.
    const double samples_per_triangle =
        static_cast<double>(group_.error_samples.size()) / static_cast<double>(normals.size());
    const double weight = kSampleWeight / std::sqrt(std::max(samples_per_triangle / 2, 1.0));
    for (const ErrorSample& sample : group_.error_samples) {
        states_[group_.corners[sample.corner].point].quadric +=
            Quadric::of_plane(weight * normals[sample.corner / 3], Point(sample.position) - origin_);
    }
}

// A plane at right angles to the triangle holds the outline.
void Collapser::add_border(Edge edge, uint32_t third) {
    const Point start = group_.points[edge.from].position;
    const Point along = group_.points[edge.to].position - start;
    const Point outward = glm::cross(along, glm::cross(along, group_.points[third].position - start));
    const double length = glm::length(outward);
    const Quadric plane = Quadric::of_plane(outward * (length > 0 ? kBorderWeight / length : 0), start - origin_);
    for (const uint32_t end : {edge.from, edge.to}) {
        states_[end].quadric += plane;
        states_[end].on_border = true;
    }
}

// Whether two triangles on an edge lie back to back, as at the rim of a sheet with two sides.
bool Collapser::is_fold(Edge edge, uint32_t third, uint32_t other_third) const {
    const Point start = group_.points[edge.from].position;
    const Point along = group_.points[edge.to].position - start;
    const Point one = glm::cross(along, group_.points[third].position - start);
    const Point other = glm::cross(along, group_.points[other_third].position - start);
    const double agreement = glm::dot(one, other);
    return agreement * std::abs(agreement) >= 0.95 * squared(one) * squared(other);
}

void Collapser::add_edges() {
    std::vector<Edge> edges;
    edges.reserve(group_.corners.size());
    std::vector<uint32_t> border_third(states_.size());
    for (uint32_t from = 0; from < states_.size(); ++from) {
        const size_t first = edges.size();
        ++visit_;
        const auto meet = [&](uint32_t to, uint32_t third) {
            if (to < from || (group_.points[from].locked && group_.points[to].locked)) return;
            if (std::exchange(states_[to].visit, visit_) != visit_) {
                edges.push_back({from, to});
                border_third[to] = third;
            } else if (border_third[to] != kNone && !is_fold({from, to}, third, border_third[to])) {
                border_third[to] = kNone;
            }
        };
        group_.for_corners_at(from, [&](uint32_t corner) {
            const uint32_t next = group_.corners[next_corner(corner)].point;
            const uint32_t previous = group_.corners[previous_corner(corner)].point;
            meet(next, previous);
            meet(previous, next);
        });
        for (const Edge edge : std::span(edges).subspan(first)) {
            if (border_third[edge.to] != kNone) add_border(edge, border_third[edge.to]);
        }
    }
    for (const Edge edge : edges) offer(edge, plan(edge).cost);
}

Collapser::Plan Collapser::plan(Edge edge) const {
    if (group_.points[edge.from].locked) std::swap(edge.from, edge.to);
    const Group::Node& from = group_.points[edge.from];
    const Group::Node& to = group_.points[edge.to];
    if (from.locked) return {edge, {}, std::numeric_limits<double>::infinity()};

    Quadric sum = states_[edge.from].quadric;
    sum += states_[edge.to].quadric;
    Plan best{edge, to.position, sum.at(to.position - origin_)};
    const double squared_length = squared(to.position - from.position);
    if (!to.locked) {
        const double at_from = sum.at(from.position - origin_);
        if (at_from < best.cost) best = {{edge.to, edge.from}, from.position, at_from};
        // A new position would need new UVs.
        if (!has_uvts_ && best.cost > noise_ * noise_) {
            const Point middle = 0.5 * (from.position + to.position) - origin_;
            const Point least = sum.least_near(middle);
            const double at_least = sum.at(least);
            if (at_least < best.cost && squared(least - middle) < squared_length)
                best = {edge, least + origin_, at_least};
        }
    }
    best.cost = std::sqrt(kCostPerRootQuadric * kCostPerRootQuadric * best.cost +
                          kCostPerLength * kCostPerLength * squared_length);
    return best;
}

void Collapser::offer(Edge edge, double cost) {
    if (cost < limits_[edge.from]) queue_.push(cost, edge);
}

// False if the edge has gone, or has too many triangles round it to check quickly.
bool Collapser::gather_fan(Edge edge) {
    fan_.from = edge.from;
    fan_.to = edge.to;
    fan_.staying.clear();
    fan_.going.clear();
    const auto gather = [&](uint32_t end, uint32_t other) {
        return group_.any_corner_at(end, [&](uint32_t corner) {
            if (group_.corners[next_corner(corner)].point != other &&
                group_.corners[previous_corner(corner)].point != other) {
                fan_.staying.push_back(corner);
            } else if (end == edge.from) {
                fan_.going.push_back(corner);
            }
            return fan_.staying.size() + fan_.going.size() > kLargestFan;
        });
    };
    return !gather(edge.from, edge.to) && !gather(edge.to, edge.from) && !fan_.going.empty() && !fan_.staying.empty();
}

// Returns the cost of the cover that the plan loses, after moving its position if that helps.
double Collapser::keep_cover(Plan& plan, double allowed) {
    const auto [from, to] = plan.edge;
    if (!cover_.consider(fan_, states_[from].on_border || states_[to].on_border)) return 0;
    const double cost = cover_.cost_at(plan.position);
    if (cost <= allowed || has_uvts_ || group_.points[to].locked) return cost;

    const Point position = cover_.balanced(plan.position);
    const double squares = states_[from].quadric.at(position - origin_) + states_[to].quadric.at(position - origin_);
    const double balanced_cost = std::max(kCostPerRootQuadric * std::sqrt(squares), cover_.cost_at(position));
    if (balanced_cost >= cost) return cost;
    plan.position = position;
    return balanced_cost;
}

// A collapse that changes the topology closes a hole or pinches a wire to nothing, which no plane notices. It costs the
// size of the triangles that go. Dey et al., "Topology Preserving Edge Contraction", gives the test.
double Collapser::tearing_cost(Edge edge) {
    visit_ += 2;
    const auto neighbours = [&](uint32_t corner) {
        return std::array{group_.corners[next_corner(corner)].point, group_.corners[previous_corner(corner)].point};
    };
    const auto third = [&](uint32_t corner) { return neighbours(corner)[neighbours(corner)[0] == edge.to ? 1 : 0]; };
    const bool joins_borders = states_[edge.from].on_border && states_[edge.to].on_border;
    bool tears = fan_.going.size() > 1 && joins_borders && !is_fold(edge, third(fan_.going[0]), third(fan_.going[1]));
    for (const uint32_t corner : fan_.going) {
        for (const uint32_t point : neighbours(corner)) states_[point].visit = visit_;
    }
    for (const uint32_t corner : fan_.staying) {
        for (const uint32_t point : neighbours(corner)) {
            uint32_t& visit = states_[point].visit;
            if (group_.corners[corner].point == edge.to) {
                tears = tears || visit == visit_ - 1;
            } else if (visit != visit_) {
                visit = visit_ - 1;
            }
        }
    }
    if (!tears) return 0;
    double longest = 0;
    for (const uint32_t corner : fan_.going) {
        for (const uint32_t point : neighbours(corner))
            longest = std::max(longest, squared(group_.points[point].position - group_.position_at(corner)));
    }
    return (joins_borders ? kMergingHolesWeight : 1) * 0.5 * std::sqrt(longest);
}

// What else planes miss: a triangle turning over, and the tip of a spike sliding down it. Exact only above `allowed`.
double Collapser::shape_cost(const Plan& plan, double allowed) const {
    const Point from = group_.points[plan.edge.from].position;
    const Point to = group_.points[plan.edge.to].position;
    double worst = 0;
    for (const uint32_t corner : fan_.staying) {
        const Point next = group_.position_at(next_corner(corner));
        const Point opposite = group_.position_at(previous_corner(corner)) - next;
        const Point before = glm::cross(opposite, group_.position_at(corner) - next);
        const Point after = glm::cross(opposite, plan.position - next);
        const double agreement = glm::dot(before, after);
        if (agreement * std::abs(agreement) <= 0.04 * squared(before) * squared(after) && before != Point(0))
            worst = squared(to - from);
    }
    for (const Point end : {from, to}) {
        const Point offset = end - plan.position;
        double nearest = squared(offset);
        for (size_t i = 0; i < fan_.staying.size() && nearest > allowed * allowed; ++i) {
            const uint32_t corner = fan_.staying[end == from ? i : fan_.staying.size() - 1 - i];
            const Point next = group_.position_at(next_corner(corner));
            const Point previous = group_.position_at(previous_corner(corner));
            if (glm::dot(offset, next - plan.position) <= 0 && glm::dot(offset, previous - plan.position) <= 0)
                continue;
            nearest = std::min(nearest, squared_distance_to_triangle(end, plan.position, next, previous));
        }
        if (nearest > allowed * allowed) worst = std::max(worst, nearest);
    }
    return std::sqrt(worst);
}

// A corner takes the UV from its own side of any seam. If that side does not reach the far end, it keeps its own.
glm::vec3 Collapser::uvt_after(uint32_t corner, Edge edge) const {
    for (const uint32_t near : fan_.going) {
        if (group_.corners[near].uvt != group_.corners[corner].uvt) continue;
        const Group::Corner& next = group_.corners[next_corner(near)];
        return next.point == edge.to ? next.uvt : group_.corners[previous_corner(near)].uvt;
    }
    return group_.corners[corner].uvt;
}

// How far the far end is from where each triangle's own mapping would put its new UV and its new transparency.
double Collapser::slide_of(Edge edge) const {
    const Point start = group_.points[edge.from].position;
    const Point move = group_.points[edge.to].position - start;
    double worst = 0;
    for (const uint32_t corner : fan_.staying) {
        if (group_.corners[corner].point != edge.from) continue;
        const glm::dvec3 uvt = group_.corners[corner].uvt;
        const Mapping mapping{group_.position_at(next_corner(corner)) - start,
                              group_.position_at(previous_corner(corner)) - start,
                              glm::dvec3(group_.corners[next_corner(corner)].uvt) - uvt,
                              glm::dvec3(group_.corners[previous_corner(corner)].uvt) - uvt};
        const glm::dvec3 change = glm::dvec3(uvt_after(corner, edge)) - uvt;
        worst = std::max(
            {worst, mapping.squared_uv_slide(move, change), mapping.squared_transparency_slide(move, change.z)});
    }
    return std::sqrt(worst + states_[edge.from].slide * states_[edge.from].slide);
}

void Collapser::collapse(const Plan& plan) {
    const auto [from, to] = plan.edge;
    cover_.collapse_to(plan.position);
    uint32_t list = kNone;
    for (const uint32_t corner : fan_.staying) {
        Group::Corner& moved = group_.corners[corner];
        moved = {to, list, has_uvts_ && moved.point == from ? uvt_after(corner, plan.edge) : moved.uvt};
        list = corner;
    }
    for (const uint32_t corner : fan_.going) group_.remove_triangle_at(corner);
    group_.points[from].first_corner = kNone;
    group_.points[to].first_corner = list;
    group_.points[to].position = plan.position;
    group_.merged.join(from, to);
    states_[to].quadric += states_[from].quadric;
    states_[to].on_border = states_[to].on_border || states_[from].on_border;
}

// Quadrics only grow, so an edge need not be priced again until it comes up.
void Collapser::try_next() {
    const double allowed = queue_.next_cost();
    const Edge queued = queue_.pop();
    const Edge edge{group_.merged.find(queued.from), group_.merged.find(queued.to)};
    if (edge.from == edge.to) return;
    Plan best = plan(edge);
    if (best.cost > allowed) return offer(edge, best.cost);
    if (!gather_fan(best.edge)) return;

    const double slide = has_uvts_ ? slide_of(best.edge) : 0;
    const double tolerated = std::max(allowed, noise_);
    double cost = std::max({best.cost, slide, tearing_cost(best.edge)});
    if (cost <= tolerated) {
        const double cover_cost = keep_cover(best, tolerated);
        if (cover_cost > tolerated) {
            has_kept_cover_ = true;
            // Other collapses seldom clear the way for this, so it is tried less often.
            return offer(edge, std::min(cover_cost, std::max(4 * tolerated, cover_cost / 8)));
        }
        cost = std::max(cost, cover_cost);
    }
    cost = std::max(cost, shape_cost(best, tolerated));
    if (cost > tolerated) {
        // Try again well before that, since other collapses may clear the way.
        return offer(edge, allowed < noise_ / 2 ? noise_ / 2 : std::min(cost, std::max(2 * allowed, cost / 32)));
    }
    collapse(best);
    states_[best.edge.to].slide = std::max(states_[best.edge.to].slide, slide);
    worst_cost_ = std::max(worst_cost_, cost);
    worst_slide_ = std::max(worst_slide_, slide);
}

} // namespace gnomon::lod
