#include "lookup/debug_views.h"

#include "shaders/paint_debug.h"
#include "views/frame_tables.h"

namespace gnomon {

static_assert(kDebugMask == GNOMON_DEBUG_MASK && kDebugLevels == GNOMON_DEBUG_LEVELS &&
              kDebugPages == GNOMON_DEBUG_PAGES && kDebugCache == GNOMON_DEBUG_CACHE &&
              kDebugMaps == GNOMON_DEBUG_MAPS && kDebugOverdraw == GNOMON_DEBUG_OVERDRAW &&
              kDebugPositions == GNOMON_DEBUG_POSITIONS && kDebugBounds == GNOMON_DEBUG_BOUNDS);

void need_debug_passes(gpu::PassNeeds& needs, LightVariant variant) {
    needs.need({shaders::paint_debug, {variant.kind, variant.soft}});
}

void paint_debug_view(gpu::Commands& commands, LightVariant variant, const DebugParams& params) {
    // Its shader could write the counts of texels, as far as Vulkan can tell.
    commands.barrier(gpu::kShaders | gpu::kCopies, gpu::kShaders);
    commands.dispatch({shaders::paint_debug, {variant.kind, variant.soft}},
                      groups_over(params.depths.viewport, kResolveThreads), params);
}

} // namespace gnomon
