// The descriptor sets of the one pipeline layout. Each binding is declared in the folder that is named beside it.
#ifndef GNOMON_GPU_BINDINGS_H
#define GNOMON_GPU_BINDINGS_H

#include "base/prelude.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// What looking a shadow up needs. Hosts bind a copy, at a number of their choice.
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
const uint kLayerRangesBinding = 10;
const uint kSlicesBinding = 11;
const uint kLightGridsBinding = 12; // views; only in that copy

// What only the library's passes use. Its bindings go on counting, so that one array describes both sets.
const uint kWorkSet = 1;
const uint kPoolStoreBinding = 12; // raster, and cascades: the first three images again, to write to
const uint kBaseMapsStoreBinding = 13;
const uint kLayersStoreBinding = 14;
const uint kInstancesBinding = 15;      // scene; storage buffers from here on
const uint kDirtyViewFlagsBinding = 16; // maps
const uint kDirtyFaceFlagsBinding = 17;
const uint kWorkBinding = 18; // raster
const uint kDirtyListsBinding = 19;
const uint kNodesBinding = 20;
const uint kClusterDrawsBinding = 21;
const uint kPatchesBinding = 22;
const uint kSpillsBinding = 23;
const uint kBinsBinding = 24;
const uint kHistoryBinding = 25;
const uint kOverdrawBinding = 26;
const uint kRequestsBinding = 27; // virtual
const uint kRequestedSlotsBinding = 28;
const uint kOwnDepthsBinding = 29;
const uint kAllDepthsBinding = 30;
const uint kViewInvalidationBinding = 31;
const uint kFaceInvalidationBinding = 32;
const uint kCacheBinding = 33;
const uint kFreePagesBinding = 34;
const uint kCountersBinding = 35;
const uint kBaseMapStatesBinding = 36;
const uint kFaceReceiversBinding = 37;
const uint kBindingCount = 38;
const uint kStorageBufferCount = (kPoolStoreBinding - kFrameBinding) + (kBindingCount - kInstancesBinding);

// The host's images.
const uint kHostSet = 2;
const uint kDepthBinding = 0;
const uint kNormalsBinding = 1;
const uint kMaskBinding = 2;
const uint kCentreMaskBinding = 3; // lookup: the library's own, for a multisampled depth

#ifdef __cplusplus
static_assert(kStorageBufferCount <= 31, "MoltenVK gives a shader no more");
static_assert(kLightGridsBinding - kFrameBinding < 12 && kFrameBinding <= 4, "gnomon_get_set_layout promises this");
static_assert(kBaseMapsStoreBinding == kPoolStoreBinding + kBaseMapsBinding &&
                  kLayersStoreBinding == kPoolStoreBinding + kLayersBinding,
              "both sets take their images from one array");
} // namespace gnomon
#endif

#endif
