// Refuses a file that is too large from the sizes that it declares, before any of its data is decoded.
#pragma once

#include "scene/gltf/document.h"

namespace gnomon::tools::gltf {

void tally_declared_sizes(const tinygltf::Model& model, Limits& limits);

} // namespace gnomon::tools::gltf
