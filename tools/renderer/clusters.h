// A scene's meshes as Gnomon wants them. Any number of contexts can share them.
#pragma once

#include "scene/scene.h"

#include <gnomon/gnomon.hpp>

namespace gnomon::tools {

// Told the share that is done, and last of all 1.
using Progress = void (*)(double share);

struct SceneClusters {
    std::vector<UniqueClusters> meshes;
    std::vector<UniqueCutout> cutouts;
    std::vector<std::optional<size_t>> cutout_of; // each mesh
    uint64_t triangles = 0;
    double core_seconds = 0; // on the meshes, summed over the threads
};

// On every core.
SceneClusters build_clusters(const Scene& scene, Progress progress = nullptr);

} // namespace gnomon::tools
