// Puts a file's meshes on its nodes, whatever its format.
#pragma once

#include "scene/reading/limits.h"

#include <limits>
#include <span>

namespace gnomon::tools::reading {

inline bool fits_float(double number) {
    return glm::abs(number) <= std::numeric_limits<float>::max();
}

// One instance on each node, among the faint ones if that is where its material belongs.
void add_instances(Scene& scene, uint32_t mesh, std::span<const uint32_t> nodes, std::optional<uint32_t> skin,
                   Limits& limits);

// Transforms that are each finite can still overflow when multiplied.
void check_world_transforms(const Scene& scene);

} // namespace gnomon::tools::reading
