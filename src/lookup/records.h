// What C++ and the shaders that write masks and debug views agree on.
#ifndef GNOMON_LOOKUP_RECORDS_H
#define GNOMON_LOOKUP_RECORDS_H

#include "views/receivers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uvec2 kResolveThreads = uvec2(16, 8);

// A mask is classified in blocks of pixels. Those that the depth ranges do not settle are compacted into lists.
const int kMaskBlock = 4; // along a side
const uint kGroupBlocks = kResolveThreads.x * kResolveThreads.y / (kMaskBlock * kMaskBlock);

// A block for which upsampling will not do joins the first.
const uint kResolvedList = 0;  // each pixel is looked up
const uint kRefinedList = 1;   // some of a soft light's pixels may be under a ceiling
const uint kUpsampledList = 2; // a soft sun's rays are sent from the corners alone
const uint kBlockLists = 3;    // each has the array of its number

const uint kRefinedGroupBlocks = 16; // in a workgroup

// The passes share one buffer: the lists' Queues, and then arrays with a word for each corner of each block.
const uint kDoubtsArray = 3;            // a bit for each of a block's pixels
const uint kBlocksArray = 4;            // how wide a block is across the light, as a float; 0 if it needs no rays
const uint kTracedArray = kRefinedList; // what a corner's rays found; it is smoothed before that list is begun
const uint kSmoothedArray = 5;
const uint kBlockArrays = 6;

GNOMON_SHARED_FUNCTION uint corners_along(int pixels) {
    return divide_up(uint(pixels), kMaskBlock) + 1;
}

const int kTileBlocks = kGridTilePixels / kMaskBlock; // along a side of a tile of the light grid
const uint kTileCorners = kTileBlocks * kTileBlocks;
const uint kCornerWords = kTileCorners / 2;

// For lamps, the buffer has one of these for each tile and each light in that tile's list.
struct LampTile {
    uint corners[kCornerWords];
    uint unsettled[kTileWords]; // a bit for each pixel that needs rays of its own
};

const uint kLampTileBytes = 64;

const uint kAllLocalLights = ~0U; // in place of a light

struct ResolveMaskParams {
    DepthBuffer depths;
    uint64_t blocks; // that buffer
    uint camera;
    uint light;
};

const uint kSampleThreads = 128;

struct ResolvePointsParams {
    HostPoints points;
    uint64_t visibilities;
    uint light; // the host's index
};

// GnomonDebugView.
const uint kDebugMask = 0;
const uint kDebugLevels = 1;
const uint kDebugPages = 2;
const uint kDebugCache = 3;
const uint kDebugMaps = 4;
const uint kDebugOverdraw = 5;
const uint kDebugPositions = 6;
const uint kDebugBounds = 7;

struct DebugParams {
    DepthBuffer depths;
    uint camera;
    uint light;
    uint debug_view;
};

#ifdef __cplusplus
static_assert(sizeof(LampTile) == kLampTileBytes);
} // namespace gnomon
#endif

#endif
