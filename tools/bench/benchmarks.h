// The scenes that the library is timed on, and how they move.
#pragma once

#include "scene/pose.h"

#include <filesystem>
#include <functional>

namespace gnomon::tools {

struct Benchmark {
    Scene scene;
    std::function<Pose(double seconds)> pose; // with one camera
    bool stand_in = false;
    glm::uvec2 size{3840, 2160}; // of the picture that its target is stated for
};

struct BenchmarkParameters {
    // Multiplies the number of statues, walkers, trees, props or lights. The first four keep their spacing and cover
    // more ground; lights keep their range and crowd the same hall.
    double population = 1;
    // Multiplies the triangles of every mesh that does not deform, by the nearest square: 10 gives 9.
    double density = 1;
};

// Those that run by default.
std::vector<std::string> benchmark_names();

// With those that run only when named: `night` is the demo, and `instances-still` has 100,000 props, for timing the
// CPU.
std::vector<std::string> all_benchmark_names();

// `models` is the folder that holds sponza.glb and the others. If it is empty, generated ones stand in.
// Throws std::invalid_argument for an unknown name, a population outside (0, 100] or a density outside [1, 100].
Benchmark make_benchmark(const std::string& name, const std::filesystem::path& models,
                         const BenchmarkParameters& parameters = {});

} // namespace gnomon::tools
