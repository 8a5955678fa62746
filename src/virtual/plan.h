// The part of placing a clipmap that needs doubles. No GPU is involved.
#pragma once

#include "geometry/bounds.h"
#include "virtual/camera.h"
#include "virtual/records.h"

namespace gnomon {

struct Sun {
    glm::dvec3 direction{0}; // unit length, the way the light travels
    glm::dvec3 pivot{0};
    uint32_t caster_groups = 0;
    float resolution_bias = 0;
    uint32_t epoch = 0;  // never the same for two lights, or for two states of one that draw differently
    bool moving = false; // its pages would be out of date in the next frame
};

// Without `plan`, `clipmap` and the flags that do not come from the camera.
CameraParams camera_params(const CameraModel& camera, const Sun& sun);

ClipmapPlan plan_clipmap(const CameraModel& camera, const Sun& sun, const Bounds& casters, uint32_t coarse_side);

} // namespace gnomon
