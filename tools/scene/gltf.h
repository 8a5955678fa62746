// Reads glTF 2.0.
#pragma once

#include "scene/load.h"

namespace gnomon::tools {

// The default scene of a .gltf or .glb file. Its animations play together, except that one which drives a property
// that an earlier one drives is left out whole. Throws as load_scene does.
Scene load_gltf(const std::filesystem::path& path, AlphaHandling alpha = AlphaHandling::as_authored);

} // namespace gnomon::tools
