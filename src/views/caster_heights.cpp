#include "views/caster_heights.h"

#include "shaders/bound_deformed.h"
#include "views/records.h"

namespace gnomon {

void need_caster_height_passes(gpu::PassNeeds& needs, CasterKinds any) {
    if (any.posed) needs.need({shaders::bound_deformed});
}

void raise_caster_heights(gpu::Commands& commands, const CasterFrame& casters, uint32_t clipmaps,
                          uint32_t cascade_sets) {
    if (!casters.any.posed) return;
    commands.dispatch({shaders::bound_deformed},
                      gpu::Groups{divide_up(casters.slots, kInstanceThreads), clipmaps + cascade_sets},
                      BoundDeformedParams{casters.slots, clipmaps});
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
