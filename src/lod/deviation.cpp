#include "lod/deviation.h"

#include <array>
#include <cmath>
#include <limits>

namespace gnomon::lod {
namespace {

constexpr size_t kSamplesPerTriangle = 2;
// The last levels keep this many, since two would not span one of their triangles.
constexpr size_t kFewSamples = 768;

double squared_distance_to_edge(Point from_start, Point edge) {
    const double along = glm::dot(from_start, edge);
    if (along <= 0) return squared(from_start);
    const double length = squared(edge);
    return squared(from_start - (along >= length ? edge : edge * (along / length)));
}

struct Nearest {
    double squared_distance = std::numeric_limits<double>::infinity();
    uint32_t triangle = kNone;

    void consider(const Group& group, Point point, uint32_t other) {
        const double distance = squared_distance_to_triangle(
            point, group.position_at(3 * other), group.position_at(3 * other + 1), group.position_at(3 * other + 2));
        if (distance < squared_distance) *this = {distance, other};
    }
};

// Widens the search only while the answer is over `enough`, which is squared too.
Nearest find_nearest(const Group& group, const ErrorSample& sample, uint32_t start, double enough) {
    const Point point = sample.position;
    Nearest nearest;
    const auto is_settled = [&] { return nearest.squared_distance <= 0.2 * enough; };
    const auto look_round = [&](uint32_t centre) {
        group.any_corner_at(centre, [&](uint32_t corner) {
            nearest.consider(group, point, corner / 3);
            return is_settled();
        });
    };
    if (!group.removed[sample.corner / 3]) nearest.consider(group, point, sample.corner / 3);
    if (!is_settled()) look_round(start);
    for (uint32_t last = kNone; nearest.squared_distance > enough && nearest.triangle != last;) {
        last = nearest.triangle;
        for (uint32_t corner = 3 * last; corner < 3 * last + 3; ++corner) {
            if (group.corners[corner].point != start) look_round(group.corners[corner].point);
        }
    }
    // A walk cannot cross to another sheet. A rise that small is not worth a look at every triangle.
    if (nearest.squared_distance <= 1.2 * enough) return nearest;
    for (uint32_t triangle = 0; nearest.squared_distance > enough && triangle < group.removed.size(); ++triangle) {
        if (group.removed[triangle]) continue;
        const Point a = group.position_at(3 * triangle);
        const Point b = group.position_at(3 * triangle + 1);
        const Point c = group.position_at(3 * triangle + 2);
        const Point in_box = glm::clamp(point, glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)));
        if (squared(in_box - point) < nearest.squared_distance) nearest.consider(group, point, triangle);
    }
    return nearest;
}

uint32_t nearest_corner(const Group& group, Point point, uint32_t triangle) {
    const std::array corners{3 * triangle, 3 * triangle + 1, 3 * triangle + 2};
    return *std::ranges::min_element(corners, {},
                                     [&](uint32_t corner) { return squared(group.position_at(corner) - point); });
}

} // namespace

double squared_distance_to_triangle(Point point, Point a, Point b, Point c) {
    const Point ab = b - a;
    const Point ac = c - a;
    const Point offset = point - a;
    const Point normal = glm::cross(ab, ac);
    const double whole = squared(normal);
    const Point turned = glm::cross(offset, normal);
    const double toward_b = -glm::dot(turned, ac);
    const double toward_c = glm::dot(turned, ab);
    if (toward_c <= 0 && toward_b <= 0)
        return std::min(squared_distance_to_edge(offset, ab), squared_distance_to_edge(offset, ac));
    if (toward_b + toward_c >= whole) {
        const double across = squared_distance_to_edge(point - b, c - b);
        if (toward_b > 0 && toward_c > 0) return across;
        return std::min(across, squared_distance_to_edge(offset, toward_c <= 0 ? ab : ac));
    }
    if (toward_b < 0 || toward_c < 0) return squared_distance_to_edge(offset, toward_c < 0 ? ab : ac);
    const double height = glm::dot(offset, normal);
    return height * height / whole;
}

double measure_bulge(const Group& group, std::span<const Point> earlier) {
    double worst = 0;
    const auto measure = [&](Point point) {
        double nearest = std::numeric_limits<double>::infinity();
        for (size_t i = 0; i < earlier.size() && nearest > worst; i += 3)
            nearest =
                std::min(nearest, squared_distance_to_triangle(point, earlier[i], earlier[i + 1], earlier[i + 2]));
        worst = std::max(worst, nearest);
    };
    for (uint32_t corner = 0; corner < group.corners.size(); ++corner) {
        if (group.removed[corner / 3]) continue;
        if (group.points[group.corners[corner].point].first_corner == corner) measure(group.position_at(corner));
        measure(0.5 * (group.position_at(corner) + group.position_at(next_corner(corner))));
    }
    return std::sqrt(worst);
}

double measure_deviation(Group& group, double at_least) {
    struct Kept {
        double squared_distance = -1;
        uint32_t sample = kNone;
    };
    std::vector<std::array<Kept, kSamplesPerTriangle>> kept(group.removed.size());
    double worst = at_least * at_least;
    for (uint32_t i = 0; i < group.error_samples.size(); ++i) {
        ErrorSample& sample = group.error_samples[i];
        const uint32_t start = group.merged.find(group.corners[sample.corner].point);
        const Nearest nearest = find_nearest(group, sample, start, worst);
        worst = std::max(worst, nearest.squared_distance);
        sample.corner = nearest_corner(group, sample.position, nearest.triangle);
        Kept& least = *std::ranges::min_element(kept[nearest.triangle], {}, &Kept::squared_distance);
        if (nearest.squared_distance > least.squared_distance) least = {nearest.squared_distance, i};
    }
    if (group.error_samples.size() <= kFewSamples) return std::sqrt(worst);

    std::vector<ErrorSample> error_samples;
    error_samples.reserve(group.error_samples.size());
    for (const auto& of_triangle : kept) {
        for (const Kept& one : of_triangle) {
            if (one.sample != kNone) error_samples.push_back(group.error_samples[one.sample]);
        }
    }
    group.error_samples = std::move(error_samples);
    return std::sqrt(worst);
}

} // namespace gnomon::lod
