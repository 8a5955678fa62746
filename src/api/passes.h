// Which passes a frame runs, and so which pipelines it needs.
#pragma once

#include "api/lighting.h"

namespace gnomon {

// Those of marking and drawing. desc.raster is not GNOMON_RASTER_AUTO.
void need_frame_passes(gpu::PassNeeds& needs, const FrameRequirements& required, CasterKinds any,
                       const GnomonFrameDesc& desc);

} // namespace gnomon
