// The places that benchmarks play in. In each, any sun is still.
#pragma once

#include "bench/benchmarks.h"

#include <algorithm>
#include <cmath>

namespace gnomon::tools::bench {

constexpr double kWalkingSpeed = 1.4;

struct Recipe {
    std::filesystem::path models; // empty for stand-ins
    double population = 1;

    int count(int usual) const { return std::max(1, static_cast<int>(std::lround(usual * population))); }
};

inline glm::dquat yaw(double radians) {
    return glm::angleAxis(radians, glm::dvec3(0, 1, 0));
}

Benchmark atrium(const Recipe& recipe);
Benchmark lit_atrium(const Recipe& recipe, double light_speed); // radians a second, round small orbits

Benchmark statues(const Recipe& recipe);
Benchmark crowd(const Recipe& recipe);
Benchmark props(const Recipe& recipe);

Benchmark forest(const Recipe& recipe);
Benchmark windy_forest(const Recipe& recipe);

} // namespace gnomon::tools::bench
