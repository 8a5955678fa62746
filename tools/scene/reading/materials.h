// The parts of a material that do not depend on the scene's format.
#pragma once

#include "scene/reading/limits.h"

#include <span>

namespace gnomon::tools::reading {

// The opacity from which a blended surface casts a shadow.
constexpr float kBlendCutoff = 0.5f;

// Whether its instances belong in Scene::faint_instances.
inline bool is_faint(const Material& material) {
    return material.blended && material.alpha < kBlendCutoff;
}

// PNG, JPEG, WebP, and the older formats that OBJ files use, such as TGA and BMP.
Texture decode_image(std::span<const unsigned char> bytes, Tally& texels);

} // namespace gnomon::tools::reading
