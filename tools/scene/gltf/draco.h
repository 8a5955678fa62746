// KHR_draco_mesh_compression.
#pragma once

#include "scene/gltf/primitive.h"

namespace gnomon::tools::gltf {

inline Value draco_compression(Value primitive) {
    return primitive.extension("KHR_draco_mesh_compression");
}

// Points the primitive's accessors at what the data decodes to, and returns how many triangles that is.
size_t decompress_draco(Document& document, Value compression, Primitive& primitive, Limits& limits);

} // namespace gnomon::tools::gltf
