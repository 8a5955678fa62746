// A sum of squared distances from planes. Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics".
#pragma once

#include "base/glm.h"

#include <algorithm>

namespace gnomon::lod {

// Of a triangle with these two sides. Of unit length, but fading for a sliver, whose normal is mostly rounding.
inline glm::dvec3 plane_normal(glm::dvec3 ab, glm::dvec3 ac) {
    const glm::dvec3 normal = glm::cross(ab, ac);
    const double length = std::max(glm::length(normal), 1e-4 * std::max(glm::dot(ab, ab), glm::dot(ac, ac)));
    return length > 0 ? normal * (1 / length) : glm::dvec3(0);
}

struct Quadric {
    glm::dvec3 diagonal{0};
    glm::dvec3 mixed{0}; // yz, zx, xy
    glm::dvec3 linear{0};
    double constant = 0;

    // The square of the normal's length is the plane's weight.
    static Quadric of_plane(glm::dvec3 normal, glm::dvec3 point) {
        const double offset = -glm::dot(normal, point);
        return {normal * normal,
                {normal.y * normal.z, normal.z * normal.x, normal.x * normal.y},
                normal * offset,
                offset * offset};
    }

    Quadric& operator+=(const Quadric& other) {
        diagonal += other.diagonal;
        mixed += other.mixed;
        linear += other.linear;
        constant += other.constant;
        return *this;
    }

    double at(glm::dvec3 p) const {
        const glm::dvec3 products(p.y * p.z, p.z * p.x, p.x * p.y);
        return std::max(glm::dot(diagonal * p + 2.0 * linear, p) + 2 * glm::dot(mixed, products) + constant, 0.0);
    }

    // Where it is least, given a weak pull toward `near` that settles the directions which the planes leave open.
    glm::dvec3 least_near(glm::dvec3 near) const {
        const double pull = 3e-4 * (diagonal.x + diagonal.y + diagonal.z) + 1e-30;
        const glm::dvec3 x(diagonal.x + pull, mixed.z, mixed.y);
        const glm::dvec3 y(mixed.z, diagonal.y + pull, mixed.x);
        const glm::dvec3 z(mixed.y, mixed.x, diagonal.z + pull);
        const glm::dvec3 right = pull * near - linear;
        const glm::dvec3 yz = glm::cross(y, z);
        return (yz * right.x + glm::cross(z, x) * right.y + glm::cross(x, y) * right.z) * (1 / glm::dot(x, yz));
    }
};

} // namespace gnomon::lod
