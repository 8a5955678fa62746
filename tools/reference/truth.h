// What ray tracing says of one light, seen from one camera.
#pragma once

#include "scene/image.h"

namespace gnomon::tools {

struct Truth {
    // 255 for sky, 0 where the surface faces away from the light or is out of its reach. Facing away from the centre of
    // a rectangle or a tube, it still gets the share that is over its horizon.
    Mask visibility;
    Image<uint8_t> judged; // 1 where a triangle is seen, is within the light's reach and faces it (N.L >= 0.1), else 0
};

} // namespace gnomon::tools
