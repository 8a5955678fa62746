// Keeps each sun's highest caster right when casters deform.
#pragma once

#include "scene/instances.h"

namespace gnomon {

void need_caster_height_passes(gpu::PassNeeds& needs, CasterKinds any);

// After the suns' views are placed and the instances refitted. Clipmaps and sets are numbered below these counts.
void raise_caster_heights(gpu::Commands& commands, const CasterFrame& casters, uint32_t clipmaps,
                          uint32_t cascade_sets);

} // namespace gnomon
