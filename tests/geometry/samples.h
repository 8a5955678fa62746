// A small mesh of each kind, and the files that version 1 of the saved format made of them. Those files are never made
// again, so the meshes must stay as they are.
#pragma once

#include "scene/scene.h"

#include <gnomon/gnomon.hpp>

#include <span>

namespace gnomon::tests {

using SavedBytes = std::vector<std::byte>;

// Within 3 m of the Y axis, and about 5 m up.
struct SavedSample {
    std::string name;
    tools::Mesh mesh;
    uint32_t flags = 0;
    bool has_cutout = false;
    uint32_t joint_count = 0;

    UniqueClusters build() const;
    SavedBytes version_1_file() const;
};

const std::vector<SavedSample>& saved_samples();
const SavedSample& saved_sample(std::string_view name);

// Of those with a cutout: solid where u is under a half, and in a corner.
GnomonAlphaMaskDesc sample_mask();

// Both throw the library's message.
SavedBytes bytes_of(const GnomonClusters& clusters);
UniqueClusters clusters_from(std::span<const std::byte> bytes);

} // namespace gnomon::tests
