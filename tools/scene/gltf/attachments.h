// Cameras and lights.
#pragma once

#include "scene/gltf/document.h"

namespace gnomon::tools::gltf {

Lens read_lens(const Document& document, int camera);
LightNode read_light(const Document& document, int index, uint32_t node);

} // namespace gnomon::tools::gltf
