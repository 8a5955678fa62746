// The part of placing cascades that needs doubles: their range and their splits. No GPU is involved.
#pragma once

#include "base/bounds.h"
#include "cascades/records.h"
#include "views/camera.h"
#include "views/light.h"

namespace gnomon {

// Without its views and moments.
CascadePlan plan_cascades(const CameraModel& camera, const LightModel& sun, const Bounds& casters);

// What widen_cascades needs to plan for other casters.
WidenCascadesParams cascade_rules(NarrowPlan plan, const CameraModel& camera, const GnomonCascadeDesc& desc);

} // namespace gnomon
