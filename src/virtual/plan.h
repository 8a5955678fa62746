// The part of placing a clipmap that needs doubles. No GPU is involved.
#pragma once

#include "base/bounds.h"
#include "views/camera.h"
#include "views/light.h"
#include "virtual/records.h"

namespace gnomon {

// The pages in the middle of the coarse views, which are requested whatever is on screen.
struct CoarsePages {
    uint32_t side;
    uint32_t views; // from the outer one inward

    constexpr uint32_t count() const { return side * side * views; }
};

ClipmapPlan plan_clipmap(const CameraModel& camera, const LightModel& sun, const Bounds& casters, CoarsePages coarse);

} // namespace gnomon
