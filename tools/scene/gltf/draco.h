// KHR_draco_mesh_compression. tinygltf's own support for it follows the file's indices unchecked and hides failures.
#pragma once

#include "scene/gltf/document.h"

namespace gnomon::tools::gltf {

// Gives every compressed primitive ordinary accessors.
void decompress_draco(tinygltf::Model& model, Limits& limits);

} // namespace gnomon::tools::gltf
