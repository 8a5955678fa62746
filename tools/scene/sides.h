// Which of a scene's meshes are one-sided.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

enum class Sides {
    // Most files call their walls and roofs single-sided, and yet count on them to keep the sun out. So only black
    // shells that are inside out are: they draw outlines, and would otherwise hide what they wrap.
    automatic,
    both,
    as_authored,
};

// Sets Mesh::one_sided.
void choose_sides(Scene& scene, Sides sides);

} // namespace gnomon::tools
