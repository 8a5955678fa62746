// Refuses a file that is too large from the sizes that it declares, before any of its data is decoded.
#pragma once

#include "scene/gltf/document.h"

namespace gnomon::tools::gltf {

// Draco data has sizes of its own, so its primitives are left for tally_primitive, once they are decoded.
void tally_declared_sizes(const Document& document, Limits& limits);

void tally_primitive(Value primitive, size_t vertices, size_t triangles, Limits& limits);

} // namespace gnomon::tools::gltf
