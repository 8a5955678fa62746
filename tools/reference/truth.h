// What ray tracing says of one light, seen from one camera.
#pragma once

#include "scene/image.h"

namespace gnomon::tools {

struct Truth {
    Mask visibility;       // 255 for sky, 0 where the surface faces away from the light or is out of its reach
    Image<uint8_t> judged; // 1 where a triangle is seen, is within the light's reach and faces it (N.L >= 0.1), else 0
};

} // namespace gnomon::tools
