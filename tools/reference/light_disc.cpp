#include "reference/light_disc.h"

#include <glm/gtc/constants.hpp>

#include <array>

namespace gnomon::tools {
namespace {

// Each point has an equal area to itself. Vogel, "A better way to construct the sunflower head".
template <int Count>
std::array<glm::dvec2, Count> sunflower() {
    const double golden_angle = glm::pi<double>() * (3 - glm::sqrt(5.0));
    std::array<glm::dvec2, Count> points{};
    for (int i = 0; i < Count; ++i)
        points[i] = glm::sqrt((i + 0.5) / Count) * glm::dvec2(glm::cos(i * golden_angle), glm::sin(i * golden_angle));
    return points;
}

} // namespace

std::optional<LightDisc> LightDisc::seen_from(glm::dvec3 point, const Light& light, glm::dvec3 origin) {
    if (light.type == Light::Type::sun)
        return LightDisc({glm::normalize(light.toward), std::numeric_limits<double>::infinity()},
                         glm::tan(light.size / 2));

    const glm::dvec3 offset = light.position - origin - point;
    const double distance = glm::length(offset);
    if (distance == 0 || (light.range > 0 && distance > light.range)) return std::nullopt;
    if (light.type == Light::Type::spot) {
        const double off_axis =
            glm::atan(glm::length(glm::cross(offset, light.toward)), glm::dot(offset, light.toward));
        if (off_axis > light.half_angle) return std::nullopt;
    }
    return LightDisc({offset / distance, distance}, light.size / distance);
}

glm::dmat2x3 LightDisc::axes(double turns) const {
    const glm::dvec3 normal = centre_.direction;
    const glm::dvec3 other = glm::abs(normal.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 side =
        glm::angleAxis(turns * glm::two_pi<double>(), normal) * glm::normalize(glm::cross(normal, other));
    return {slope_ * side, slope_ * glm::cross(normal, side)};
}

LightRay LightDisc::ray(const glm::dmat2x3& plane, int index) const {
    static const std::array<glm::dvec2, kRays> points = sunflower<kRays>();
    const glm::dvec3 offset = centre_.direction + plane * points[index];
    const double stretch = glm::length(offset);
    return {offset / stretch, centre_.distance * stretch};
}

} // namespace gnomon::tools
