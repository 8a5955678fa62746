// Paints what a light's maps look like from a camera.
#pragma once

#include "lookup/resolver.h"

namespace gnomon {

void need_debug_passes(gpu::PassNeeds& needs, LightVariant variant);

// The depth and the picture must be bound.
void paint_debug_view(gpu::Commands& commands, LightVariant variant, const DebugParams& params);

} // namespace gnomon
