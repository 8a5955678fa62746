#include "lod/deviation.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace gnomon::lod {
namespace {

// The last levels keep this many, since two would not span one of their triangles.
constexpr size_t kFewSamples = 768;

inline double squared_distance_to_edge(Point from_start, Point edge) {
    const double along = glm::dot(from_start, edge);
    if (along <= 0) return squared(from_start);
    const double length = squared(edge);
    return squared(from_start - (along >= length ? edge : edge * (along / length)));
}

inline double squared_distance_to_box(const Point& point, const Bounds& box) {
    return squared(glm::min(glm::max(point, box.low), box.high) - point);
}

void consider(Nearest& nearest, const Group& group, const Point& point, uint32_t triangle) {
    const double distance =
        squared_distance_to_triangle(point, group.position_at(3 * triangle), group.position_at(3 * triangle + 1),
                                     group.position_at(3 * triangle + 2));
    if (distance < nearest.squared_distance) nearest = {distance, triangle};
}

// Widens the search only while the answer is over `enough`, which is squared too.
Nearest find_nearest(const Group& group, const Point& point, uint32_t start, double enough) {
    Nearest nearest = triangle_under(group, group.ring_of(start), group.position_of(start), point);
    if (nearest.squared_distance <= enough) return nearest;

    const auto look_round = [&](uint32_t centre) {
        for (const uint32_t corner : group.ring_of(centre)) {
            consider(nearest, group, point, corner / 3);
            if (nearest.squared_distance <= 0.2 * enough) return;
        }
    };
    look_round(start);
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
        const Bounds box{glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
        if (squared_distance_to_box(point, box) < nearest.squared_distance) consider(nearest, group, point, triangle);
    }
    return nearest;
}

// The two furthest samples of a triangle.
class Furthest {
public:
    void consider(double distance, uint32_t sample) {
        // A positive double's leading bits rank it.
        const uint64_t key = (std::bit_cast<uint64_t>(distance) >> 32 << 32) | (kNone - sample);
        second_ = std::max(second_, std::min(first_, key));
        first_ = std::max(first_, key);
    }

    // kNone for each that it lacks.
    std::array<uint32_t, 2> samples() const {
        return {kNone - static_cast<uint32_t>(first_), kNone - static_cast<uint32_t>(second_)};
    }

private:
    uint64_t first_ = 0;
    uint64_t second_ = 0;
};

uint32_t nearest_corner(const Group& group, Point point, uint32_t triangle) {
    const double a = squared(group.position_at(3 * triangle) - point);
    const double b = squared(group.position_at(3 * triangle + 1) - point);
    const double c = squared(group.position_at(3 * triangle + 2) - point);
    const double least = std::min(a, std::min(b, c));
    return 3 * triangle + static_cast<uint32_t>(a > least) * (1 + static_cast<uint32_t>(b > least));
}

} // namespace

double squared_distance_to_triangle(const Point& point, const Point& a, const Point& b, const Point& c) {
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

Nearest triangle_under(const Group& group, std::span<const Group::Index> corners, const Point& hub,
                       const Point& point) {
    if (corners.empty()) return {};
    const auto sides_of = [&](uint32_t corner) {
        return std::pair(group.position_of(group.corners[corner].next) - hub,
                         group.position_of(group.corners[corner].previous) - hub);
    };
    const Point offset = point - hub;
    const auto [first_b, first_c] = sides_of(corners[0]);
    const Point left = glm::cross(glm::cross(first_b, first_c), offset);
    for (const uint32_t corner : corners) {
        const auto [b, c] = sides_of(corner);
        // Seen from over the first triangle, the point lies between the sides of the one that it is over.
        if (std::max(glm::dot(left, b), -glm::dot(left, c)) > 0) continue;
        const Point normal = glm::cross(b, c);
        const double whole = squared(normal);
        const Point turned = glm::cross(offset, normal);
        const double toward_b = -glm::dot(turned, c);
        const double toward_c = glm::dot(turned, b);
        if (std::min(toward_b, toward_c) < 0 || toward_b + toward_c >= whole) continue;
        const double height = glm::dot(offset, normal);
        return {height * height / whole, corner / 3};
    }
    return {};
}

double measure_bulge(const Group& group, std::span<const Point> earlier, double at_least) {
    std::vector<Bounds> boxes(earlier.size() / 3);
    for (size_t i = 0; i < earlier.size(); ++i) boxes[i / 3].add(earlier[i]);
    double worst = at_least * at_least;
    // The triangle that a corner is in has only been stretched, so the search starts there.
    const auto measure = [&](const Point& point, size_t triangle) {
        double nearest = std::numeric_limits<double>::infinity();
        for (size_t tried = 0; tried < boxes.size() && nearest > worst; ++tried) {
            if (squared_distance_to_box(point, boxes[triangle]) < nearest) {
                const Point* const corners = &earlier[3 * triangle];
                nearest = std::min(nearest, squared_distance_to_triangle(point, corners[0], corners[1], corners[2]));
            }
            if (++triangle == boxes.size()) triangle = 0;
        }
        worst = std::max(worst, nearest);
    };
    for (uint32_t corner = 0; corner < group.corners.size(); ++corner) {
        if (group.removed[corner / 3]) continue;
        const Point& position = group.position_at(corner);
        if (group.ring_of(group.corners[corner].point)[0] == corner) measure(position, corner / 3);
        measure(0.5 * (position + group.position_of(group.corners[corner].next)), corner / 3);
    }
    return std::sqrt(worst);
}

double measure_deviation(Group& group, double at_least) {
    std::vector<Furthest> furthest(group.removed.size());
    double worst = at_least * at_least;
    for (uint32_t i = 0; i < group.error_samples.size(); ++i) {
        ErrorSample& sample = group.error_samples[i];
        const uint32_t start = group.merged.find(group.corners[sample.corner].point);
        const Nearest nearest = find_nearest(group, sample.position, start, worst);
        worst = std::max(worst, nearest.squared_distance);
        sample.corner = 3 * nearest.triangle;
        furthest[nearest.triangle].consider(nearest.squared_distance, i);
    }
    if (group.error_samples.size() > kFewSamples) {
        std::vector<uint32_t> kept(group.error_samples.size() + 1);
        size_t count = 0;
        for (const Furthest& of_triangle : furthest) {
            for (const uint32_t sample : of_triangle.samples()) {
                kept[count] = sample;
                count += sample != kNone ? 1 : 0;
            }
        }
        std::vector<ErrorSample> error_samples(count);
        for (size_t i = 0; i < count; ++i) error_samples[i] = group.error_samples[kept[i]];
        group.error_samples = std::move(error_samples);
    }
    for (ErrorSample& sample : group.error_samples)
        sample.corner = nearest_corner(group, sample.position, sample.corner / 3);
    return std::sqrt(worst);
}

} // namespace gnomon::lod
