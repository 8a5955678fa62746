#include "debug/painter.h"

#include "debug/views.h"
#include "shaders/paint_debug.h"

namespace gnomon {

static_assert(kDebugMask == GNOMON_DEBUG_MASK && kDebugLevels == GNOMON_DEBUG_LEVELS &&
              kDebugPages == GNOMON_DEBUG_PAGES && kDebugCache == GNOMON_DEBUG_CACHE &&
              kDebugMaps == GNOMON_DEBUG_MAPS && kDebugOverdraw == GNOMON_DEBUG_OVERDRAW &&
              kDebugPositions == GNOMON_DEBUG_POSITIONS && kDebugBounds == GNOMON_DEBUG_BOUNDS);

void Painter::prepare(uint32_t light_kind) {
    if (!paint_debug_[light_kind]) paint_debug_[light_kind] = {layout_, shaders::paint_debug, light_kind};
}

void Painter::paint(gpu::Commands& commands, uint32_t light_kind, GnomonDebugView view, CameraParams params) const {
    params.choice = view;
    commands.dispatch(paint_debug_[light_kind], groups_over(params, kResolveThreads), params);
}

} // namespace gnomon
