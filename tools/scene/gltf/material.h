// Base colours, their textures and alpha tests.
#pragma once

#include "scene/gltf/document.h"
#include "scene/load.h"

namespace gnomon::tools::gltf {

// What a primitive needs to know of its material.
struct MaterialUse {
    uint32_t material = 0; // in the scene
    bool invisible = false;
    int uv_set = 0;
    glm::mat3x2 texture_from_uv{1};
};

// Adds materials and textures to a scene as they are first asked for.
class MaterialReader {
public:
    MaterialReader(Document& document, AlphaHandling alpha, Limits& limits, Scene& scene)
        : document_(document), alpha_(alpha), limits_(limits), scene_(scene) {}

    // kAbsent gives glTF's default material.
    const MaterialUse& use(int material);

private:
    MaterialUse read_material(int index);
    std::optional<uint32_t> read_texture(int index);

    Document& document_;
    AlphaHandling alpha_;
    Limits& limits_;
    Scene& scene_;
    std::map<int, MaterialUse> uses_;
    std::map<std::pair<int, int>, std::optional<uint32_t>> textures_; // by image and sampler
};

} // namespace gnomon::tools::gltf
