// The part of placing cascades that needs doubles: their range and their splits. No GPU is involved.
#pragma once

#include "cascades/records.h"
#include "frame/camera.h"
#include "frame/light.h"
#include "geometry/bounds.h"

namespace gnomon {

// Without its layers and moments.
CascadePlan plan_cascades(const CameraModel& camera, const LightModel& sun, const Bounds& casters);

} // namespace gnomon
