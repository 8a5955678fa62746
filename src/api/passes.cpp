#include "api/passes.h"

#include "views/caster_heights.h"

namespace gnomon {

void need_frame_passes(gpu::PassNeeds& needs, const FrameRequirements& required, CasterKinds any,
                       const GnomonFrameDesc& desc) {
    Instances::need_passes(needs, any);
    if (required.virtual_maps.local_slots != 0) LightGrid::need_passes(needs);
    if (required.any_soft_sun()) need_caster_height_passes(needs, any);
    VirtualMaps::need_passes(needs, required.virtual_maps, any, desc);
    CascadeMaps::need_passes(needs, required.cascades, any, desc);
}

} // namespace gnomon
