// Skins and key frames. `scene_nodes` gives the scene's index for each of the file's nodes.
#pragma once

#include "scene/gltf/document.h"
#include "scene/scene.h"

namespace gnomon::tools::gltf {

std::vector<Skin> read_skins(Document& document, const std::vector<uint32_t>& scene_nodes);

// Clips that drive the same property are alternatives, so only the first of them is kept.
std::vector<Channel> read_channels(Document& document, const std::vector<uint32_t>& scene_nodes,
                                   std::vector<std::string>& warnings);

} // namespace gnomon::tools::gltf
