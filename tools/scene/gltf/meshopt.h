// EXT_meshopt_compression.
#pragma once

#include "scene/gltf/document.h"

namespace gnomon::tools::gltf {

// Gives every compressed buffer view an ordinary buffer of its own.
void decompress_meshopt(tinygltf::Model& model, Limits& limits);

} // namespace gnomon::tools::gltf
