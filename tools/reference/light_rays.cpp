#include "reference/light_rays.h"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <array>

namespace gnomon::tools {
namespace {

// Rays end this far in front of a rectangle, in lengths of its longer edge, so what it is flush with does not hide it.
constexpr double kRectClearance = 1e-3;

// Of a lattice of 256 points. The continued fraction of 99 / 256 has only small terms, so they fall into no rows.
// Niederreiter, "Random Number Generation and Quasi-Monte Carlo Methods", chapter 5.
constexpr int kLatticeStep = 99;

// Each point has an equal area to itself. Vogel, "A better way to construct the sunflower head".
template <int Count>
std::array<glm::dvec2, Count> sunflower() {
    const double golden_angle = glm::pi<double>() * (3 - glm::sqrt(5.0));
    std::array<glm::dvec2, Count> points{};
    for (int i = 0; i < Count; ++i)
        points[i] = glm::sqrt((i + 0.5) / Count) * glm::dvec2(glm::cos(i * golden_angle), glm::sin(i * golden_angle));
    return points;
}

// Of unit length. `direction` must have that too.
glm::dvec3 any_side_of(glm::dvec3 direction) {
    const glm::dvec3 other = glm::abs(direction.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    return glm::normalize(glm::cross(direction, other));
}

} // namespace

std::optional<LightRays> LightRays::seen_from(glm::dvec3 point, const Light& light, glm::dvec3 origin) {
    if (light.type == Light::Type::sun)
        return LightRays({glm::normalize(light.toward), std::numeric_limits<double>::infinity()},
                         glm::tan(light.size / 2));

    const glm::dvec3 offset = light.position - origin - point;
    const double distance = glm::length(offset);
    if (distance == 0 || (light.range > 0 && distance > light.range)) return std::nullopt;
    if (light.type == Light::Type::spot) {
        const double off_axis =
            glm::atan(glm::length(glm::cross(offset, light.toward)), glm::dot(offset, light.toward));
        if (off_axis > light.half_angle) return std::nullopt;
    }
    const LightRay centre{offset / distance, distance};
    if (light.type == Light::Type::rect) {
        const double height = -glm::dot(offset, glm::normalize(glm::cross(light.edge_u, light.edge_v)));
        const double clearance = kRectClearance * std::max(glm::length(light.edge_u), glm::length(light.edge_v));
        if (height <= clearance) return std::nullopt;
        return LightRays(centre, Patch{{light.edge_u, light.edge_v}, 1 - clearance / height});
    }
    if (light.type == Light::Type::tube) {
        const glm::dvec3 across = glm::cross(light.edge_u, centre.direction);
        const glm::dvec3 side = glm::length(across) > 0 ? glm::normalize(across) : any_side_of(centre.direction);
        return LightRays(centre, Patch{{light.edge_u, 2 * light.size * side}});
    }
    return LightRays(centre, light.size / distance);
}

glm::dmat2x3 LightRays::disc_axes(double turns) const {
    const glm::dvec3 normal = centre_.direction;
    const glm::dvec3 side = glm::angleAxis(turns * glm::two_pi<double>(), normal) * any_side_of(normal);
    return {slope_ * side, slope_ * glm::cross(normal, side)};
}

LightRay LightRays::disc_ray(const glm::dmat2x3& plane, int index) const {
    static const std::array<glm::dvec2, kDiscRays> points = sunflower<kDiscRays>();
    const glm::dvec3 offset = centre_.direction + plane * points[index];
    const double stretch = glm::length(offset);
    return {offset / stretch, centre_.distance * stretch};
}

LightRay LightRays::patch_ray(const Patch& patch, glm::dvec2 shift, int index) const {
    const glm::dvec2 lattice_point = (glm::dvec2(index, index * kLatticeStep) + 0.5) / double{kPatchRays};
    const glm::dvec3 offset =
        centre_.direction * centre_.distance + patch.edges * (glm::fract(lattice_point + shift) - 0.5);
    const double distance = glm::length(offset);
    return {distance > 0 ? offset / distance : centre_.direction, distance * patch.reach};
}

} // namespace gnomon::tools
