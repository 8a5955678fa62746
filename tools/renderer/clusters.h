// A scene's meshes as Gnomon wants them. Any number of contexts can share them.
#pragma once

#include "scene/scene.h"

#include <gnomon/gnomon.hpp>

#include <functional>

namespace gnomon::tools {

// Keeps clusters from one run to the next. Many threads call it at once.
class ClusterStore {
public:
    virtual ~ClusterStore() = default;

    // `cutout` is what the geometry's was built from, if it has one.
    virtual UniqueClusters find_or_build(const GnomonGeometryDesc& geometry, const GnomonAlphaMaskDesc* cutout,
                                         const std::function<UniqueClusters()>& build) = 0;
};

struct BuildOptions {
    void (*progress)(double share) = nullptr; // told the share that is done, and last of all 1
    ClusterStore* store = nullptr;
};

struct SceneClusters {
    std::vector<UniqueClusters> meshes;
    std::vector<UniqueCutout> cutouts;
    std::vector<std::optional<size_t>> cutout_of; // each mesh
    uint64_t triangles = 0;
    uint64_t built_triangles = 0; // of the meshes that the store did not have
    double core_seconds = 0;      // on building those, summed over the threads
};

// On every core.
SceneClusters build_clusters(const Scene& scene, const BuildOptions& options = {});

} // namespace gnomon::tools
