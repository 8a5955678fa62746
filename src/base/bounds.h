#pragma once

#include "base/glm.h"

namespace gnomon {

struct Bounds {
    glm::dvec3 low{3e38};
    glm::dvec3 high{-3e38};

    bool operator==(const Bounds&) const = default;
    bool empty() const { return low.x > high.x; }

    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }

    void add(glm::dvec3 point) { add({point, point}); }

    Bounds transformed(const glm::dmat4& affine) const {
        if (empty()) return {};
        const glm::dvec3 centre = affine * glm::dvec4(0.5 * (low + high), 1);
        const glm::dmat3 stretch(glm::abs(affine[0]), glm::abs(affine[1]), glm::abs(affine[2]));
        const glm::dvec3 half_size = stretch * (0.5 * (high - low));
        return {centre - half_size, centre + half_size};
    }

    // Relative to `origin` and turned; that point alone if it is empty.
    Bounds around(const glm::dvec3& origin, const glm::dmat3& rotation) const {
        if (empty()) return {glm::dvec3(0), glm::dvec3(0)};
        return Bounds{low - origin, high - origin}.transformed(glm::dmat4(rotation));
    }
};

// At least the most that a matrix lengthens anything, and exactly that for a scale before or after a rotation. Its
// square is the greatest eigenvalue of either product of the matrix and its transpose, which is at most that product's
// greatest sum of magnitudes along a row (Gershgorin).
inline double greatest_stretch(const glm::dmat3& matrix) {
    const auto greatest_sum = [](const glm::dmat3& product) {
        const glm::dvec3 sums = glm::abs(product[0]) + glm::abs(product[1]) + glm::abs(product[2]);
        return glm::max(sums.x, glm::max(sums.y, sums.z));
    };
    const glm::dmat3 transposed = glm::transpose(matrix);
    return glm::sqrt(glm::min(greatest_sum(transposed * matrix), greatest_sum(matrix * transposed)));
}

// A position as the GPU holds it: the nearest floats, and what they leave over. Differences of two keep 48 bits.
struct SplitPosition {
    glm::vec3 high;
    glm::vec3 low;
};

inline SplitPosition split(glm::dvec3 position) {
    SplitPosition parts{};
    for (int axis = 0; axis < 3; ++axis) {
        // GCC's vectoriser drops a conversion to float and back unless it must store the float.
        const volatile auto high = static_cast<float>(position[axis]);
        parts.high[axis] = high;
        parts.low[axis] = static_cast<float>(position[axis] - high);
    }
    return parts;
}

} // namespace gnomon
