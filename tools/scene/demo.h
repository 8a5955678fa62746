// The built-in scene.
#pragma once

#include "scene/scene.h"

namespace gnomon::tools {

enum class DemoTime {
    day,   // one sun
    night, // lanterns, floodlights, a faint moon, a lit window and a strip light
};

// A sundial in a hamlet, in metres, with detail from millimetres to kilometres and one camera.
// The windmill turns for ten minutes. Every call gives the same scene.
Scene demo_scene(DemoTime time = DemoTime::day);

} // namespace gnomon::tools
