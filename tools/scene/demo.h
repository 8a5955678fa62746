// The built-in scene.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

// A sundial in a hamlet, in metres, with detail from millimetres to kilometres, one camera and one sun.
// The windmill turns for ten minutes. Every call gives the same scene.
Scene demo_scene();

} // namespace gnomon::tools
