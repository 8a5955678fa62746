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

// Each point keeps its own about itself. The planes of its triangles then need no offset, and little cancels.
struct Quadric {
    glm::dvec3 diagonal{0};
    glm::dvec3 mixed{0}; // yz, zx, xy
    glm::dvec3 linear{0};
    double constant = 0;

    // Through the origin. The square of the normal's length is the plane's weight.
    void add_plane(const glm::dvec3& normal) {
        diagonal += normal * normal;
        mixed += glm::dvec3(normal.y * normal.z, normal.z * normal.x, normal.x * normal.y);
    }

    void add_plane(const glm::dvec3& normal, const glm::dvec3& point) {
        const double offset = -glm::dot(normal, point);
        add_plane(normal);
        linear += normal * offset;
        constant += offset * offset;
    }

    Quadric operator+(const Quadric& other) const {
        return {diagonal + other.diagonal, mixed + other.mixed, linear + other.linear, constant + other.constant};
    }

    // Of all its planes.
    double weight() const { return diagonal.x + diagonal.y + diagonal.z; }

    // The product of its matrix and `p`.
    glm::dvec3 times(const glm::dvec3& p) const {
        return {diagonal.x * p.x + mixed.z * p.y + mixed.y * p.z, mixed.z * p.x + diagonal.y * p.y + mixed.x * p.z,
                mixed.y * p.x + mixed.x * p.y + diagonal.z * p.z};
    }

    double at(const glm::dvec3& p) const { return std::max(glm::dot(times(p) + 2.0 * linear, p) + constant, 0.0); }

    Quadric about(const glm::dvec3& origin) const {
        const glm::dvec3 moved = times(origin) + linear;
        return {diagonal, mixed, moved, glm::dot(moved + linear, origin) + constant};
    }

    struct Least {
        glm::dvec3 place;
        double value;
    };

    // Given a weak pull toward the origin, which settles the directions that the planes leave open.
    Least least() const {
        const double pull = 3e-4 * weight() + 1e-30;
        const glm::dvec3 d = diagonal + pull;
        const glm::dvec3& m = mixed;
        const Quadric adjugate{{d.y * d.z - m.x * m.x, d.z * d.x - m.y * m.y, d.x * d.y - m.z * m.z},
                               {m.y * m.z - d.x * m.x, m.z * m.x - d.y * m.y, m.x * m.y - d.z * m.z}};
        const double determinant = d.x * adjugate.diagonal.x + m.z * adjugate.mixed.z + m.y * adjugate.mixed.y;
        const glm::dvec3 place = adjugate.times(linear) * (-1 / determinant);
        return {place, constant + glm::dot(linear, place) - pull * glm::dot(place, place)};
    }
};

} // namespace gnomon::lod
