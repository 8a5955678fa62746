// Reads Wavefront OBJ.
#pragma once

#include "scene/load.h"

namespace gnomon::tools {

// One mesh for each material. Throws as load_scene does.
Scene load_obj(const std::filesystem::path& path, AlphaHandling alpha = AlphaHandling::as_authored);

} // namespace gnomon::tools
