// Finds, in the frame itself, the box round all casters when the CPU does not know where some are.
#pragma once

#include "scene/instances.h"

namespace gnomon {

void need_caster_box_passes(gpu::PassNeeds& needs, CasterKinds any);

// After the camera's record is written, and before its views are placed.
void measure_caster_box(gpu::Commands& commands, const CasterFrame& casters, uint32_t camera, const glm::dvec3& eye);

} // namespace gnomon
