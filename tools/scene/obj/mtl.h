// Reads MTL files.
#pragma once

#include "scene/obj/material.h"

namespace gnomon::tools::obj {

using Surfaces = std::map<std::string, Surface>;

// Adds those whose names are new, and the images that any names. `folder` is the MTL file's own.
void read_mtl(const reading::Bytes& file, const std::filesystem::path& folder, Surfaces& surfaces,
              std::vector<std::filesystem::path>& images);

} // namespace gnomon::tools::obj
