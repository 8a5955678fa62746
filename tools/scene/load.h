// Reads scene files. docs/scenes.md says what loads, what is left out, and the limits.
#pragma once

#include "scene/scene.h"

#include <filesystem>

namespace gnomon::tools {

enum class AlphaHandling {
    as_authored, // MASK is an alpha test, and so is BLEND, at 0.5
    opaque,      // every triangle is kept, and no material has a cutoff
};

// OBJ if the name ends in .obj, in any case; else glTF. Throws std::runtime_error with one line, "<path>: <cause>".
Scene load_scene(const std::filesystem::path& path, AlphaHandling alpha = AlphaHandling::as_authored);

} // namespace gnomon::tools
