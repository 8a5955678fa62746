// GnomonDebugView, for shaders.
#ifndef GNOMON_DEBUG_VIEWS_H
#define GNOMON_DEBUG_VIEWS_H

#include "gpu/shared.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kDebugMask = 0;
const uint kDebugLevels = 1;
const uint kDebugPages = 2;
const uint kDebugCache = 3;
const uint kDebugMaps = 4;
const uint kDebugOverdraw = 5;
const uint kDebugPositions = 6;
const uint kDebugBounds = 7;

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
