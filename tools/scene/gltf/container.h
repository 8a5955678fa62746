// Takes a .gltf or .glb file apart.
#pragma once

#include "scene/gltf/value.h"

namespace gnomon::tools::gltf {

struct Container {
    nlohmann::json json = nlohmann::json::object();
    Bytes binary_chunk;
};

Container open_container(const Bytes& file);

} // namespace gnomon::tools::gltf
