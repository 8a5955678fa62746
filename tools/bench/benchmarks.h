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
};

std::vector<std::string> benchmark_names();

// `models` is the folder that holds sponza.glb and the others. If it is empty, generated ones stand in.
Benchmark make_benchmark(const std::string& name, const std::filesystem::path& models);

} // namespace gnomon::tools
