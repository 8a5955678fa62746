// The descriptor sets of the one pipeline layout. Each binding is declared in the folder that is named beside it.
#ifndef GNOMON_GPU_BINDINGS_H
#define GNOMON_GPU_BINDINGS_H

#include "base/prelude.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// What looking a shadow up needs. Hosts bind it too, at a number of their choice.
#ifdef GNOMON_GLSL
const uint kLookUpSet = gnomon_set;
#else
const uint kLookUpSet = 0;
#endif
const uint kPoolBinding = 0; // maps
const uint kBaseMapsBinding = 1;
const uint kLayersBinding = 2;
const uint kAttachmentsBinding = 3;
const uint kFrameBinding = 4; // views; storage buffers from here on
const uint kViewsBinding = 5;
const uint kPageTableBinding = 6; // maps
const uint kPageKeysBinding = 7;
const uint kReceiverMasksBinding = 8;
const uint kDepthRangesBinding = 9;

// What only the library's passes use. Its bindings go on counting, so that one array describes both sets.
const uint kWorkSet = 1;
const uint kPoolStoreBinding = 10; // raster: the first three images again, to write to
const uint kBaseMapsStoreBinding = 11;
const uint kLayersStoreBinding = 12;
const uint kInstancesBinding = 13;      // scene; storage buffers from here on
const uint kDirtyViewFlagsBinding = 14; // maps
const uint kDirtyFaceFlagsBinding = 15;
const uint kWorkBinding = 16; // raster
const uint kDirtyListsBinding = 17;
const uint kNodesBinding = 18;
const uint kClusterDrawsBinding = 19;
const uint kPatchesBinding = 20;
const uint kBinsBinding = 21;
const uint kHistoryBinding = 22;
const uint kOverdrawBinding = 23;
const uint kRequestsBinding = 24; // virtual
const uint kRequestedSlotsBinding = 25;
const uint kViewInvalidationBinding = 26;
const uint kFaceInvalidationBinding = 27;
const uint kCacheBinding = 28;
const uint kFreePagesBinding = 29;
const uint kCountersBinding = 30;
const uint kBaseEpochsBinding = 31;
const uint kBindingCount = 32;

// The host's images.
const uint kHostSet = 2;
const uint kDepthBinding = 0;
const uint kNormalsBinding = 1;
const uint kMaskBinding = 2;

#ifdef __cplusplus
static_assert(kPoolStoreBinding - kFrameBinding <= 12 && kFrameBinding <= 4, "gnomon_get_set_layout promises this");
static_assert(kBaseMapsStoreBinding == kPoolStoreBinding + kBaseMapsBinding &&
                  kLayersStoreBinding == kPoolStoreBinding + kLayersBinding,
              "both sets take their images from one array");
} // namespace gnomon
#endif

#endif
