// Paints what a light's maps look like from a camera.
#pragma once

#include "gpu/commands.h"
#include "lookup/records.h"

namespace gnomon {

void need_debug_passes(gpu::PassNeeds& needs, uint32_t light_kind);

// The depth and the picture must be bound.
void paint_debug_view(gpu::Commands& commands, uint32_t light_kind, const DebugParams& params);

} // namespace gnomon
