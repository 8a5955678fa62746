// The part of placing a clipmap that needs doubles. No GPU is involved.
#pragma once

#include "frame/camera.h"
#include "frame/light.h"
#include "geometry/bounds.h"
#include "virtual/records.h"

namespace gnomon {

ClipmapPlan plan_clipmap(const CameraModel& camera, const LightModel& sun, const Bounds& casters, uint32_t coarse_side);

} // namespace gnomon
