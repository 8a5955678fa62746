// From a parsed file to a scene: the node tree, and what hangs on it.
#pragma once

#include "scene/gltf/document.h"
#include "scene/load.h"

namespace gnomon::tools::gltf {

// `folder` is where its images are.
Scene read_scene(tinygltf::Model model, const std::filesystem::path& folder, AlphaHandling alpha, Limits& limits);

} // namespace gnomon::tools::gltf
