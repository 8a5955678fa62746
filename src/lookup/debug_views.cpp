#include "lookup/debug_views.h"

#include "shaders/paint_debug.h"
#include "views/frame_tables.h"

namespace gnomon {

static_assert(kDebugMask == GNOMON_DEBUG_MASK && kDebugLevels == GNOMON_DEBUG_LEVELS &&
              kDebugPages == GNOMON_DEBUG_PAGES && kDebugCache == GNOMON_DEBUG_CACHE &&
              kDebugMaps == GNOMON_DEBUG_MAPS && kDebugOverdraw == GNOMON_DEBUG_OVERDRAW &&
              kDebugPositions == GNOMON_DEBUG_POSITIONS && kDebugBounds == GNOMON_DEBUG_BOUNDS);

void DebugViews::prepare(uint32_t light_kind) {
    paint_debug_[light_kind].prepare(layout_, shaders::paint_debug, {light_kind});
}

void DebugViews::paint(gpu::Commands& commands, uint32_t light_kind, const DebugParams& params) const {
    // Its shader could write the counts of texels, as far as Vulkan can tell.
    commands.barrier(gpu::kShaders | gpu::kCopies, gpu::kShaders);
    commands.dispatch(paint_debug_[light_kind], groups_over(params.depths.viewport, kResolveThreads), params);
}

} // namespace gnomon
