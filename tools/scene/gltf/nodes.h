// From a parsed file to a scene: the node tree, and what hangs on it.
#pragma once

#include "scene/gltf/document.h"
#include "scene/load.h"

namespace gnomon::tools::gltf {

Scene read_scene(Document& document, AlphaHandling alpha, Limits& limits);

} // namespace gnomon::tools::gltf
