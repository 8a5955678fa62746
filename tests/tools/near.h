// Comparison of points, for EXPECT_TRUE.
#pragma once

#include <gtest/gtest.h>
#include <glm/glm.hpp>

namespace gnomon::tools {

inline testing::AssertionResult is_near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 1e-6) {
    if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is (" << actual.x << ", " << actual.y << ", " << actual.z << ")";
}

} // namespace gnomon::tools
