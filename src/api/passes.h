// Which passes a frame runs, and so which pipelines it needs.
#pragma once

#include "api/lighting.h"

namespace gnomon {

// Those of marking and drawing. desc.raster is not GNOMON_RASTER_AUTO.
void need_frame_passes(gpu::PassNeeds& needs, const FrameRequirements& required, CasterKinds any,
                       const GnomonFrameDesc& desc);

// All that any frame of a workload can run, with any of its lights and any kinds of caster; some more than once.
std::vector<gpu::Pass> passes_of(const GnomonWorkloadDesc& workload, std::span<const LightModel> lights,
                                 const GnomonFrameDesc& frame);

inline bool has_own_mask(const GnomonWorkloadDesc& workload, const LightModel& light) {
    return (workload.omissions & (light.is_sun() ? GNOMON_OMIT_SUN_MASKS : GNOMON_OMIT_LOCAL_LIGHT_MASKS)) == 0;
}

} // namespace gnomon
