// Where a primitive's numbers are.
#pragma once

#include "scene/gltf/accessor.h"

#include <deque>

namespace gnomon::tools::gltf {

// Modes. Those between the first two are lines.
constexpr int kPoints = 0, kTriangles = 4, kTriangleFan = 6;

using AccessorsByName = std::map<std::string_view, Accessor>;

struct Primitive {
    int mode = kTriangles;
    std::optional<Accessor> indices;
    AccessorsByName attributes;
    std::deque<Bytes> decompressed; // for its accessors to point into
};

} // namespace gnomon::tools::gltf
