// The sizes of pages, of the pool and of the tables that lead to them.
#ifndef GNOMON_MAPS_RECORDS_H
#define GNOMON_MAPS_RECORDS_H

#include "views/view.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const int kPageShift = 7;
const int kPageTexels = 1 << kPageShift; // along a side, like the next three
const int kViewPages = kViewTexels / kPageTexels;
const int kPageCells = 8; // a cell has a bit of its page's receiver mask, and a depth range
const int kCellTexels = kPageTexels / kPageCells;
const uint kCellsPerPage = kPageCells * kPageCells;
const uint kPagesPerView = kViewPages * kViewPages;

const int kTileTexels = kPageTexels / 2;          // a workgroup clears, draws or summarises a quarter of a page
const int kTileCells = kTileTexels / kCellTexels; // along a side
const uint kPageTiles = 4;
const uint kRangesPerLayerPage = kCellsPerPage + kPageTiles;

// A pool page has a depth range for each cell. A lamp's also has a lid for each, and the greatest depth of each tile.
const uint kSummariesPerPage = 2 * kCellsPerPage + 1;

const uint kPoolRowPages = 128;
const uint kPoolIndexBits = 14;
const uint kPoolIndices = 1 << kPoolIndexBits;

// Static casters are cached in one layer of a page. Dynamic ones are drawn into the other in every frame.
const uint kStaticLayer = 0;
const uint kDynamicLayer = 1;

// A slot is an index into the page table and the tables that run parallel to it. Hashed pages come first, so that local
// lights' memory follows the pages in use and not the number of lights. Then come all pages of the dense views.
// A face's last mip has the slot after its number, so that a ray can turn to any face without a search.
const uint kProbedSlots = 1 << 18;
const uint kFirstProbedSlot = kMaxFaces + 4;
const uint kHashedSlots = kFirstProbedSlot + kProbedSlots;

GNOMON_SHARED_FUNCTION uint slot_count(uint dense_views) {
    return kHashedSlots + dense_views * kPagesPerView;
}

const uint kBaseRowLights = 16; // of the image of base maps
const uint kBaseRowFaces = kBaseRowLights * kLightFaces;

// A depth attachment holds depths over this.
const float kAttachmentDepths = float(1 << 30);

GNOMON_SHARED_FUNCTION uint pages_across(uint side) {
    return divide_up(side, kPageTexels);
}

GNOMON_SHARED_FUNCTION uint image_layer_of(uint view) {
    return view - kFirstCascadeView;
}

// Image layers have no table, but they are drawn in squares of a page too.
GNOMON_SHARED_FUNCTION uint pages_per_layer(uint side) {
    return pages_across(side) * pages_across(side);
}

// The flag pyramid says which pages are dirty, that is, to be drawn in this frame. Each node has a bit for each layer,
// from a node for each page down to one for the whole view.
const uint kPyramidMips = 8;
const uint kPyramidNodesPerWord = 16;

GNOMON_SHARED_FUNCTION uint first_pyramid_node(uint mip) {
    return (4 * kPagesPerView - ((4 * kPagesPerView) >> (2 * mip))) / 3;
}

const uint kPyramidWords = 1368;

// Where a dense view has dirty pages. All zeros means nowhere.
struct DirtyViewFlags {
    uvec4 extent; // see dirty_extent()
    uint pyramid[kPyramidWords];
};

// The same for the mips of a face.
struct DirtyFaceFlags {
    uvec4 extents[kFaceViews];
    uint mips;   // a bit for each with dirty pages
    uint unused; // not an array, whose type glslc 2023.2 would give to a shared one of that length, layout and all
    uvec2 more_unused;
};

#ifdef __cplusplus
static_assert(GNOMON_IS_POWER_OF_TWO(kProbedSlots));
static_assert(kPageTiles * kTileTexels * kTileTexels == kPageTexels * kPageTexels);
static_assert(kCellsPerPage == 64, "a receiver mask is two words");
static_assert((kViewPages >> (kPyramidMips - 1)) == 1 &&
                  kPyramidWords * kPyramidNodesPerWord >= first_pyramid_node(kPyramidMips),
              "the pyramid must hold every node");
static_assert((kViewTexels >> kLastMip) == kPageTexels, "a face's last paged mip is one page");
static_assert(kAnchorTexels % kPageTexels == 0, "a page must keep its place when its view's anchor changes");
static_assert(uint64_t{kMaxFaces} * kFaceViews * kPagesPerView < UINT32_MAX, "an address plus 1 must fit in a key");
} // namespace gnomon
#endif

#endif
