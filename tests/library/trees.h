// Crowns of several kinds of foliage, each about 6 m wide, and woods of them.
#pragma once

#include "scenes.h"

#include <array>

namespace gnomon::tests {

enum class Foliage : uint8_t { sprays, boughs, leaves, needles, blades };

// Many small cards; a few large ones with hundreds of leaves on each; and three that need no mask: folded leaves,
// three-sided needles along twigs, and a clump of reeds.
inline constexpr std::array kAllFoliage{Foliage::sprays, Foliage::boughs, Foliage::leaves, Foliage::needles,
                                        Foliage::blades};

// Round the origin. Returns the mesh.
uint32_t add_crown(Scene& scene, Foliage foliage);

// An orthographic camera looks straight down on a ground, with pixels of that width. Crowns above it, which it does not
// see, shade all over its picture.
Setting under_crowns(Foliage foliage, double pixel_size, glm::dvec3 toward_sun, glm::uvec2 picture);

// Whole trees, from 10 m to 150 m before the camera. If they are `supple` they sway as the demo's do.
Setting wood(int trees, bool supple = false);

} // namespace gnomon::tests
