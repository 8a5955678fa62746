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
// An edge is priced after one step toward its quadrics' least value, and the full solution is about this much lower.
constexpr double kSolvedShare = 0.85;
constexpr double kSampleWeight = 0.6;
// Another mesh may meet this one at its border, and light would come through the gap.
constexpr double kBorderWeight = 5;
// Holes that merge keep their area, but show as blotches unless they stay well under a texel.
constexpr double kMergingHolesWeight = 4;
// Among free collapses, short edges go first, which keeps fans small.
constexpr double kCostPerLength = 1e-8;
// Of the angle between two triangles that lie back to back.
constexpr double kFoldCosine = 0.975;
constexpr double kNever = std::numeric_limits<double>::infinity();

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

Collapser::Collapser(Group& group, Cover& cover, const Motion& motion, std::vector<double> limits)
    : group_(group),
      cover_(cover),
      motion_(motion),
      limits_(std::move(limits)),
      has_uvts_(!group.uvts.empty()),
      keeps_positions_(has_uvts_ || motion.kind != Motion::Kind::rigid),
      noise_(2e-7 * (0.5 * glm::length(group.bounds.low + group.bounds.high) +
                     glm::distance(group.bounds.low, group.bounds.high))),
      quadrics_(group.points.size()),
      states_(group.points.size()),
      queue_(group.corners.size()) {
    for (const Edge edge : find_edges(add_planes())) offer(edge, price(edge));
}

// Returns the triangles' normals.
std::vector<glm::vec3> Collapser::add_planes() {
    std::vector<Point> normals(group_.removed.size());
    for (size_t triangle = 0; triangle < normals.size(); ++triangle) {
        const Group::Corner corner = group_.corners[3 * triangle];
        const Point& a = group_.position_of(corner.point);
        const Point normal = plane_normal(group_.position_of(corner.next) - a, group_.position_of(corner.previous) - a);
        normals[triangle] = normal;
        quadrics_[corner.point].add_plane(normal);
        quadrics_[corner.next].add_plane(normal);
        quadrics_[corner.previous].add_plane(normal);
    }
    // These draw the surface back to the host's, from which earlier levels have let it drift.
    const double samples_per_triangle =
        static_cast<double>(group_.error_samples.size()) / static_cast<double>(normals.size());
    const double weight = kSampleWeight / std::sqrt(std::max(samples_per_triangle / 2, 1.0));
    for (const ErrorSample& sample : group_.error_samples) {
        const uint32_t point = group_.corners[sample.corner].point;
        quadrics_[point].add_plane(weight * normals[sample.corner / 3],
                                   Point(sample.position) - group_.position_of(point));
    }
    return {normals.begin(), normals.end()};
}

// A plane at right angles to the triangle holds the outline.
void Collapser::add_border(Edge edge, Point normal) {
    const Point outward = glm::cross(group_.position_of(edge.to) - group_.position_of(edge.from), normal);
    const double length = glm::length(outward);
    const Point weighted = outward * (length > 0 ? kBorderWeight / length : 0);
    for (const uint32_t end : {edge.from, edge.to}) {
        quadrics_[end].add_plane(weighted);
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
    return agreement * std::abs(agreement) >= kFoldCosine * kFoldCosine * squared(one) * squared(other);
}

// Finds the borders too. Each triangle on an edge adds its normal, turned by the way that it runs along the edge. The
// two of a smooth surface cancel; at a border or a fold, nothing does.
std::vector<Collapser::Edge> Collapser::find_edges(std::span<const glm::vec3> normals) {
    struct Spoke {
        glm::vec3 normal{0};
        float triangles = 0;
    };
    constexpr float kFoldShare = 0.5 + 0.5 * kFoldCosine;
    std::vector<Spoke> spokes(group_.points.size());
    std::vector<Edge> edges(group_.corners.size() + 1);
    size_t count = 0;
    const auto point_count = static_cast<Group::Index>(group_.points.size());
    for (Group::Index from = 0; from < point_count; ++from) {
        const size_t first = count;
        const auto meet = [&](Group::Index to, glm::vec3 normal) {
            Spoke& spoke = spokes[to];
            edges[count] = {from, to};
            count += spoke.triangles == 0 ? 1 : 0;
            spoke = {spoke.normal + normal, spoke.triangles + 1};
        };
        // From here on this point never looks new, so each edge is found from its lower end.
        spokes[from].triangles = 1;
        for (const uint32_t corner : group_.ring_of(from)) {
            meet(group_.corners[corner].next, normals[corner / 3]);
            meet(group_.corners[corner].previous, -normals[corner / 3]);
        }
        for (const Edge edge : std::span(edges).subspan(first, count - first)) {
            const auto [normal, triangles] = std::exchange(spokes[edge.to], {});
            if (triangles > 1 && glm::dot(normal, normal) < kFoldShare * triangles * triangles) continue;
            if (!group_.points[from].locked || !group_.points[edge.to].locked) add_border(edge, normal);
        }
    }
    edges.resize(count);
    return edges;
}

// An edge is priced a dozen times for each that collapses, so this only estimates what plan() will find.
double Collapser::price(Edge edge) const {
    const Group::Node& from = group_.points[edge.from];
    const Group::Node& to = group_.points[edge.to];
    const Quadric& a = quadrics_[edge.from];
    const Quadric& b = quadrics_[edge.to];
    const Point along = to.position - from.position;
    const Point a_along = a.times(along);
    const Point b_along = b.times(along);
    const double a_bend = glm::dot(a_along, along);
    const double b_bend = glm::dot(b_along, along);
    const double a_slope = glm::dot(a.linear, along);
    const double b_slope = -glm::dot(b.linear, along);
    const double constant = a.constant + b.constant;
    const double at_from = constant + 2 * b_slope + b_bend;
    const double at_to = constant + 2 * a_slope + a_bend;

    double least = std::min(at_from, at_to);
    double per_length = kCostPerLength;
    if (from.locked || to.locked) {
        if (from.locked && to.locked) return kNever;
        least = from.locked ? at_from : at_to;
    } else if (!keeps_positions_) {
        const double step = 1 / (a.weight() + b.weight() + 1e-30);
        const double at_middle = constant + a_slope + b_slope + 0.25 * (a_bend + b_bend);
        const Point gradient = a.linear + b.linear + 0.5 * (a_along - b_along);
        least = std::min(least, kSolvedShare * (at_middle - squared(gradient) * step));
    }
    if (motion_.kind != Motion::Kind::rigid) per_length += motion_.slack_between(from.source, to.source);
    // Rounding can take it just under 0.
    return std::sqrt(kCostPerRootQuadric * kCostPerRootQuadric * std::abs(least) +
                     per_length * per_length * squared(along));
}

Collapser::Plan Collapser::plan(Edge edge) const {
    if (group_.points[edge.from].locked) std::swap(edge.from, edge.to);
    const Point& from = group_.position_of(edge.from);
    const Point& to = group_.position_of(edge.to);
    if (group_.points[edge.to].locked) return {edge, to};

    const Point half = 0.5 * (to - from);
    const Quadric sum = quadrics_[edge.from].about(half) + quadrics_[edge.to].about(-half);
    const double at_from = sum.at(-half);
    const double at_to = sum.at(half);
    const double at_end = std::min(at_from, at_to);
    if (!keeps_positions_ && at_end > noise_ * noise_) {
        const auto [place, value] = sum.least();
        if (value < at_end && squared(place) < 4 * squared(half)) return {edge, from + half + place};
    }
    return at_from < at_to ? Plan{{edge.to, edge.from}, from} : Plan{edge, to};
}

// Between the points that its ends have been collapsed into.
inline Collapser::Edge Collapser::edge_now(Edge edge) {
    return {static_cast<Group::Index>(group_.merged.find(edge.from)),
            static_cast<Group::Index>(group_.merged.find(edge.to))};
}

inline void Collapser::offer(Edge edge, double cost) {
    if (cost < limits_[edge.from]) queue_.push(cost, edge);
}

// False if the edge has gone, or has too many triangles round it to check quickly.
bool Collapser::gather_fan(Edge edge) {
    if (std::max(group_.ring_of(edge.from).size(), group_.ring_of(edge.to).size()) > kLargestFan) return false;
    size_t staying = 0;
    size_t going = 0;
    // Each corner is written to both lists and counted in one, since a branch here could not be predicted.
    for (const Group::Index corner : group_.ring_of(edge.from)) {
        staying_[staying] = going_[going] = corner;
        const size_t goes = group_.corners[corner].count_of(edge.to);
        going += goes;
        staying += 1 - goes;
    }
    const size_t staying_at_from = staying;
    for (const Group::Index corner : group_.ring_of(edge.to)) {
        staying_[staying] = corner;
        staying += 1 - group_.corners[corner].count_of(edge.from);
    }
    fan_ = {edge.from, edge.to, {staying_.data(), staying}, {going_.data(), going}, staying_at_from};
    return going != 0 && staying != 0 && going + staying <= kLargestFan;
}

// Returns the cost of the cover that the plan loses, after moving its position if that helps.
double Collapser::keep_cover(Plan& plan, double allowed) {
    const auto [from, to] = plan.edge;
    if (!cover_.consider(fan_, states_[from].on_border || states_[to].on_border)) return 0;
    const double cost = cover_.cost_at(plan.position);
    if (cost <= allowed || keeps_positions_ || group_.points[to].locked) return cost;

    const Point position = cover_.balanced(plan.position);
    const double squares =
        quadrics_[from].at(position - group_.position_of(from)) + quadrics_[to].at(position - group_.position_of(to));
    const double balanced_cost = std::max(kCostPerRootQuadric * std::sqrt(squares), cover_.cost_at(position));
    if (balanced_cost >= cost) return cost;
    plan.position = position;
    return balanced_cost;
}

// A collapse that changes the topology closes a hole or pinches a wire to nothing, which no plane notices. It costs the
// size of the triangles that go. Dey et al., "Topology Preserving Edge Contraction", gives the test.
double Collapser::tearing_cost(Edge edge) {
    const auto third = [&](uint32_t corner) { return group_.corners[corner].other_than(edge.to); };
    const bool joins_borders = states_[edge.from].on_border && states_[edge.to].on_border;
    const bool merges_holes =
        joins_borders && fan_.going.size() > 1 && !is_fold(edge, third(fan_.going[0]), third(fan_.going[1]));
    const uint32_t visit = ++visit_;
    const auto mark_neighbours = [&](std::span<const Group::Index> corners, uint32_t mark) {
        for (const uint32_t corner : corners)
            states_[group_.corners[corner].next].visit = states_[group_.corners[corner].previous].visit = mark;
    };
    mark_neighbours(fan_.at_from(), visit);
    mark_neighbours(fan_.going, 0);
    const auto is_shared = [&](uint32_t corner) {
        return states_[group_.corners[corner].next].visit == visit ||
               states_[group_.corners[corner].previous].visit == visit;
    };
    if (!merges_holes && std::ranges::none_of(fan_.at_to(), is_shared)) return 0;

    double longest = 0;
    for (const uint32_t number : fan_.going) {
        const Group::Corner corner = group_.corners[number];
        for (const uint32_t point : {corner.next, corner.previous})
            longest = std::max(longest, squared(group_.position_of(point) - group_.position_of(corner.point)));
    }
    return (joins_borders ? kMergingHolesWeight : 1) * 0.5 * std::sqrt(longest);
}

// Whether a triangle turns over, or nearly, if these corners of one point move there.
bool Collapser::overturns(std::span<const Group::Index> corners, const Point& position) const {
    if (corners.empty()) return false;
    const Point& start = group_.position_at(corners[0]);
    if (start == position) return false;
    for (const uint32_t number : corners) {
        const Group::Corner corner = group_.corners[number];
        const Point& next = group_.position_of(corner.next);
        const Point opposite = group_.position_of(corner.previous) - next;
        const Point before = glm::cross(opposite, start - next);
        const Point after = glm::cross(opposite, position - next);
        const double agreement = glm::dot(before, after);
        if (agreement * std::abs(agreement) <= 0.04 * squared(before) * squared(after) && before != Point(0))
            return true;
    }
    return false;
}

// From an end of the edge to the triangles that stay, once they meet at `position`. Stops at `enough`.
double Collapser::squared_distance_to_fan(uint32_t end, const Point& position, double enough) const {
    const Point offset = group_.position_of(end) - position;
    double nearest = squared(offset);
    if (nearest <= enough) return nearest;
    const auto own = end == fan_.from ? fan_.at_from() : fan_.at_to();
    nearest = std::min(nearest, triangle_under(group_, own, position, group_.position_of(end)).squared_distance);
    // Another triangle could be nearer still, but only at the tip of a spike is that worth finding out.
    if (nearest < 0.1 * squared(offset)) return nearest;
    for (size_t i = 0; i < fan_.staying.size() && nearest > enough; ++i) {
        const Group::Corner corner = group_.corners[fan_.staying[end == fan_.from ? i : fan_.staying.size() - 1 - i]];
        const Point& next = group_.position_of(corner.next);
        const Point& previous = group_.position_of(corner.previous);
        if (std::max(glm::dot(offset, next - position), glm::dot(offset, previous - position)) <= 0) continue;
        nearest = std::min(nearest, squared_distance_to_triangle(group_.position_of(end), position, next, previous));
    }
    return nearest;
}

// What else planes miss: a triangle turning over, and the tip of a spike sliding down it. 0 if not above `allowed`.
double Collapser::shape_cost(const Plan& plan, double allowed) const {
    const auto [from, to] = plan.edge;
    double worst = 0;
    if (overturns(fan_.at_from(), plan.position) || overturns(fan_.at_to(), plan.position))
        worst = squared(group_.position_of(to) - group_.position_of(from));
    for (const uint32_t end : {from, to}) {
        const double enough = std::max(worst, allowed * allowed);
        const double distance = squared_distance_to_fan(end, plan.position, enough);
        if (distance > enough) worst = distance;
    }
    return std::sqrt(worst);
}

// A corner takes the UV from its own side of any seam. If that side does not reach the far end, it keeps its own.
glm::vec3 Collapser::uvt_after(uint32_t corner, Edge edge) const {
    for (const uint32_t number : fan_.going) {
        const Group::Corner near = group_.corners[number];
        if (group_.uvts[number] == group_.uvts[corner])
            return group_.uvts[near.next == edge.to ? next_corner(number) : previous_corner(number)];
    }
    return group_.uvts[corner];
}

// How far the far end is from where each triangle's own mapping would put its new UV and its new transparency.
double Collapser::squared_mask_slide(Edge edge) const {
    const Point start = group_.position_of(edge.from);
    const Point move = group_.position_of(edge.to) - start;
    double worst = 0;
    for (const uint32_t number : fan_.at_from()) {
        const Group::Corner corner = group_.corners[number];
        const glm::dvec3 uvt = group_.uvts[number];
        const Mapping mapping{group_.position_of(corner.next) - start, group_.position_of(corner.previous) - start,
                              glm::dvec3(group_.uvts[next_corner(number)]) - uvt,
                              glm::dvec3(group_.uvts[previous_corner(number)]) - uvt};
        const glm::dvec3 change = glm::dvec3(uvt_after(number, edge)) - uvt;
        worst = std::max(
            {worst, mapping.squared_uv_slide(move, change), mapping.squared_transparency_slide(move, change.z)});
    }
    return worst;
}

double Collapser::slide_of(Edge edge) const {
    const Group::Node& from = group_.points[edge.from];
    const Group::Node& to = group_.points[edge.to];
    double slack = motion_.slack_between(from.source, to.source);
    if (motion_.kind == Motion::Kind::skinned) {
        for (const uint32_t number : fan_.at_from()) {
            const Group::Corner corner = group_.corners[number];
            for (const uint32_t other : {corner.next, corner.previous})
                slack = std::max(slack, motion_.slack_between(from.source, group_.points[other].source));
        }
    }
    const double worst =
        std::max(has_uvts_ ? squared_mask_slide(edge) : 0, slack * slack * squared(to.position - from.position));
    return std::sqrt(worst + states_[edge.from].slide * states_[edge.from].slide);
}

void Collapser::collapse(const Plan& plan) {
    const auto [from, to] = plan.edge;
    cover_.collapse_to(plan.position);
    if (has_uvts_) {
        for (const uint32_t corner : fan_.at_from()) group_.uvts[corner] = uvt_after(corner, plan.edge);
    }
    quadrics_[to] = quadrics_[from].about(plan.position - group_.position_of(from)) +
                    quadrics_[to].about(plan.position - group_.position_of(to));
    states_[to].on_border = states_[to].on_border || states_[from].on_border;
    group_.merge(from, to);
    group_.points[to].position = plan.position;
}

// Quadrics only grow, so an edge need not be priced again until it comes up.
void Collapser::try_next() {
    const double allowed = queue_.next_cost();
    const Edge edge = edge_now(queue_.pop());
    if (edge.from == edge.to) return;
    const double edge_cost = price(edge);
    if (edge_cost > allowed) return offer(edge, edge_cost);
    Plan best = plan(edge);
    if (!gather_fan(best.edge)) return;

    const double slide = keeps_positions_ ? slide_of(best.edge) : 0;
    const double tolerated = std::max(allowed, noise_);
    double cost = std::max(edge_cost, slide);
    if (cost <= tolerated) cost = std::max(cost, tearing_cost(best.edge));
    if (cost <= tolerated) {
        const double cover_cost = keep_cover(best, tolerated);
        has_kept_cover_ = has_kept_cover_ || cover_cost > tolerated;
        cost = std::max(cost, cover_cost);
    }
    if (cost <= tolerated) cost = std::max(cost, shape_cost(best, tolerated));
    if (cost > tolerated) {
        // Try again well before that, since other collapses may clear the way.
        return offer(edge, allowed < noise_ / 2 ? noise_ / 2 : std::min(cost, std::max(2 * allowed, cost / 8)));
    }
    collapse(best);
    states_[best.edge.to].slide = std::max(states_[best.edge.to].slide, slide);
    worst_cost_ = std::max(worst_cost_, cost);
    worst_slide_ = std::max(worst_slide_, slide);
}

} // namespace gnomon::lod
