// The alpha test's texture look-up.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

// From 0 to 1, with texel centres at half-integers and the texture's wrap modes and filter.
double alpha_at(const Texture& texture, glm::dvec2 uv);

} // namespace gnomon::tools
