// The point that a sun's grid of texels is pinned to, for one camera. No GPU is involved.
#pragma once

#include "base/bounds_tree.h"
#include "views/camera.h"
#include "views/light.h"

namespace gnomon {

// A grid that turns about a far point sweeps past the camera, and edges shimmer. So the pivot starts at the sun's
// position, and turns with the sun about what the camera sees, where the grid then keeps its phase at every level.
// It moves only when the sun does, so it never costs a cached page.
class SunPivot {
public:
    // Returns where it is now, in the world.
    glm::dvec3 follow(const LightModel& sun, const CameraModel& camera, const BoundsTree& casters);

private:
    glm::dvec3 axis_{0}; // this and the next as they last were
    glm::dmat3 light_from_world_{1};
    glm::dvec3 from_position_{0}; // so it goes with a shift of the world's origin
};

} // namespace gnomon
