#include "lod/parts.h"

#include <array>
#include <bit>

namespace gnomon::lod {
namespace {

// Enough that leaves are seldom parallel by chance.
constexpr size_t kJudgedTogether = 32;
constexpr double kParallelSine = 0.25;
// Cut-outs are mostly leaves, and those of one twig lie roughly alike.
constexpr double kMaskedParallelSine = 0.1;
// Parts that are further apart cover so little that they will not overlap when they grow.
constexpr double kCrowdedRadii = 2;

// Whether two cards, or two rods, are at an angle of under that sine. Cubes and balls are parallel however they lie.
bool are_parallel(const glm::dmat3& lie, const glm::dmat3& other, double sine) {
    const auto norm = [](const glm::dmat3& m) { return squared(m[0]) + squared(m[1]) + squared(m[2]); };
    const glm::dmat3 even(1.0 / 3);
    return norm(lie - other) < 1.5 * sine * sine * (norm(lie - even) + norm(other - even) + 0.02);
}

// The places of an item's three nearest neighbours. Beyond the list's end for any that it lacks.
std::array<size_t, 3> nearest_to(size_t own, std::span<const Point> centres) {
    // A positive double's bits rank it, and the last few can carry a place.
    constexpr uint64_t kPlaceMask = 2 * kJudgedTogether - 1;
    uint64_t first = ~uint64_t{0};
    uint64_t second = first;
    uint64_t third = first;
    for (size_t other = 0; other < centres.size(); ++other) {
        if (other == own) continue;
        const uint64_t key = (std::bit_cast<uint64_t>(squared(centres[other] - centres[own])) & ~kPlaceMask) | other;
        third = std::min(third, std::max(second, key));
        second = std::min(second, std::max(first, key));
        first = std::min(first, key);
    }
    return {first & kPlaceMask, second & kPlaceMask, third & kPlaceMask};
}

// Whether the parts are close to their nearest few, and parallel to them far more often than chance would have it.
bool are_laid(std::span<const Item> neighbours, std::span<const Part> parts, double parallel_sine) {
    const size_t count = neighbours.size();
    std::array<Point, kJudgedTogether> centres{};
    for (size_t i = 0; i < count; ++i) centres[i] = neighbours[i].centre;
    const size_t pairs_each = std::min<size_t>(count - 1, 3);
    const size_t needed = count * pairs_each / 3 + 1;
    size_t laid_pairs = 0;
    for (size_t i = 0; laid_pairs < needed && laid_pairs + (count - i) * pairs_each >= needed; ++i) {
        const Part& part = parts[neighbours[i].index];
        for (const size_t near : nearest_to(i, std::span(centres).first(count))) {
            if (near >= count) break;
            const Part& other = parts[neighbours[near].index];
            const double reach = kCrowdedRadii * (part.radius + other.radius);
            if (are_parallel(part.lie, other.lie, parallel_sine) && squared(centres[near] - centres[i]) < reach * reach)
                ++laid_pairs;
        }
    }
    return laid_pairs >= needed;
}

} // namespace

void Part::add(Point a, Point b, Point c) {
    const Point normal = 0.5 * glm::cross(b - a, c - a);
    const double own_area = glm::length(normal);
    const Point unit = normal * (own_area > 0 ? 1 / own_area : 0);
    lie[0] += normal * unit.x;
    lie[1] += normal * unit.y;
    lie[2] += normal * unit.z;
    facing += normal;
    area += own_area;
    centre += (a + b + c) * (own_area / 3);
}

void Part::add(const Part& other) {
    lie += other.lie * other.area;
    facing += other.facing * other.area;
    area += other.area;
    centre += other.centre * other.area;
}

void Part::average(Point any_corner) {
    centre = area > 0 ? centre / area : any_corner;
    if (area == 0) return;
    lie /= area;
    facing /= area;
}

void drop_laid_parts(std::vector<Item>& items, std::span<const Part> parts, bool has_uvts) {
    std::vector<std::span<Item>> runs;
    cut_into_runs(items, kJudgedTogether, runs);
    const double sine = has_uvts ? kMaskedParallelSine : kParallelSine;
    for (const std::span<Item> run : runs) {
        if (!are_laid(run, parts, sine)) continue;
        for (Item& item : run) item.index = kNone;
    }
    std::erase_if(items, [](const Item& item) { return item.index == kNone; });
}

} // namespace gnomon::lod
