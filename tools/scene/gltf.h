// Reads glTF 2.0.
#pragma once

#include "scene/scene.h"

#include <filesystem>

namespace gnomon::tools {

enum class AlphaHandling {
    as_authored, // MASK is an alpha test, and so is BLEND, at 0.5
    opaque,      // every triangle is kept, and no material has a cutoff
};

// The default scene of a .gltf or .glb file. Its animations play together, except that one which drives a property
// that an earlier one drives is left out whole. Throws std::runtime_error with one line, "<path>: <cause>".
Scene load_gltf(const std::filesystem::path& path, AlphaHandling alpha = AlphaHandling::as_authored);

} // namespace gnomon::tools
