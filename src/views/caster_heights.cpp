#include "views/caster_heights.h"

#include "shaders/bound_deformed.h"
#include "views/records.h"

namespace gnomon {

void CasterHeights::prepare() {
    bound_deformed_.prepare(layout_, shaders::bound_deformed);
}

void CasterHeights::raise(gpu::Commands& commands, const CasterFrame& casters, uint32_t clipmaps,
                          uint32_t cascade_sets) const {
    if (!casters.any_posed) return;
    commands.dispatch(bound_deformed_, gpu::Groups{divide_up(casters.slots, kInstanceThreads), clipmaps + cascade_sets},
                      BoundDeformedParams{casters.slots, clipmaps});
    commands.barrier(gpu::kShaders, gpu::kShaders);
}

} // namespace gnomon
