// What a technique and the rasteriser agree on: views, their page tables, and the lists of work.
#ifndef GNOMON_RASTER_VIEWS_H
#define GNOMON_RASTER_VIEWS_H

#include "frame/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const int kPageShift = 7;
const int kPageTexels = 1 << kPageShift; // along a side, like the next two
const int kViewPages = 128;
const int kViewTexels = kViewPages * kPageTexels;
const int kCellTexels = kPageTexels / 8; // a page's receiver mask has a bit for each cell
const uint kViewEntries = kViewPages * kViewPages;
const uint kPoolRowPages = 128;
const uint kPoolIndexBits = 14;

const uint kViewCoarse = 1;   // leaves out casters that are too small to matter
const uint kViewUncached = 2; // draws every caster in the dynamic layer

// There are three kinds of view, each numbered on its own and drawn in a round of its own. Views come in families,
// which are culled against as a whole first.
const uint kClipmapKind = 0; // orthographic, with a page table of its own; the family is a clipmap
const uint kLocalKind = 1;   // perspective, with its pages in a hash table; the family is the mips of one face
const uint kCascadeKind = 2; // orthographic, a layer of an image; alone in its family
const uint kViewKinds = 3;

// A level lives in view (its number % kLevels) of its clipmap, so levels keep their pages as the set of 17 slides.
const uint kLevels = 17;
const uint kCoarseViews = 2; // after the levels: round the camera, then everything in range
const uint kClipmapViews = kLevels + kCoarseViews;

// After a face's paged mips comes its base map, which is outside the pool and always drawn: however many lights there
// are and however small the pool, each keeps a shadow.
const uint kBaseMip = 8;
const uint kFaceViews = kBaseMip + 1;
const uint kLightFaces = 6;
const int kBaseTexels = 32;
const uint kBaseRowLights = 16;
const uint kLocalSlots = 1 << 18;

// In the list of views, after the clipmaps'. Local lights' views are worked out when they are needed.
const uint kFirstCascadeView = kMaxSunMaps * kClipmapViews;
const uint kMaxCascadeLayers = 256;

// A sun's view is a window on its plane, and counts texels on all three axes, with z toward the light. Casters are
// transformed relative to an anchor that seldom moves, and only then shifted by whole texels into the window, so a page
// comes out the same whichever frame draws it. A local light's counts world units, with z along the face's axis, and
// its depths are 1 / z. In both, the greatest depth is the nearest to the light.
struct View {
    vec4 rows[3];     // from world units relative to `anchor`; w is added last
    vec4 anchor_high; // a world position, in two floats an axis
    vec4 anchor_low;
    vec4 camera;      // xyz: the camera in the window; w: texels per world unit, at z = 1 for a local light
    ivec2 window;     // what to add to get from the rows' texels to the window's
    ivec2 first_page; // the window's corner among all the pages of the plane
    int depth_origin; // names where z is 0
    uint epoch;       // changes with the light; 0: the view has never been placed
    uint flags;
    uint caster_groups;
    int side; // of the window
    float range;
    uint unused[2];
};

// A depth attachment holds depths over this.
const float kAttachmentDepths = float(1 << 30);

const uint kStaticLayer = 0;
const uint kDynamicLayer = 1;

// Two bits a node, one for each layer, from 128 x 128 nodes down to one.
const uint kPyramidWords = 1368;

// Where a clipmap's view has pages to draw. All zeros means nowhere.
struct ViewSummary {
    uvec4 extent; // of the dirty pages: xy is kViewPages minus the lowest, zw is one more than the highest
    uint pyramid[kPyramidWords];
};

const int kFaceStampSide = 32;

// The same for a face of a local light.
struct Face {
    uvec4 extents[kFaceViews];
    uint busy; // a bit for each view with pages to draw
    uint unused[3];
    uint stamps[2 * kFaceStampSide]; // the technique's own
};

// A list's length, beside the indirect dispatch that consumes it.
struct Queue {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count; // may exceed the list's capacity
};

const uint kDirtyPageQueue = 0; // counts tiles
const uint kBusyFaceQueue = 1;
const uint kNodeQueue = 2;  // of tier 2
const uint kBatchQueue = 3; // of tier 1
const uint kPatchQueue = 4; // counts words, and has no dispatch
const uint kOverflowQueue = 5;
const uint kClusterQueue = 6; // this and the rest come twice, for the two phases of occlusion culling
const uint kSplitQueue = 7;
const uint kHardwareQueue = 8;
const uint kHardwareDraw = 9; // no queue, but the VkDrawIndirectCommand that consumes the last one
const uint kPhaseQueues = 4;
const uint kRoundQueues = kClusterQueue + 2 * kPhaseQueues;
const uint kRequestQueue = kViewKinds * kRoundQueues; // the technique's own, like the next
const uint kMarkedQueue = kRequestQueue + 1;

// Starts each frame as zeros.
struct Work {
    Queue queues[kMarkedQueue + 1];
    uint busy_views[kMaxSunMaps]; // for each clipmap, a bit for each view with pages to draw
    uint clusters;
    uint overflows;  // entries that the lists had no room for
    uvec2 triangles; // 64 bits
    uint frame;      // tells the CPU whose counts it reads
    uint unused;
};

const uint kCullThreads = 128;

const uint kPageTiles = 4; // a workgroup clears or draws a quarter of a page
const int kTileTexels = kPageTexels / 2;

// A page's large triangles hang from a bin: their count, then the ends of this many chains, which take them in turn.
const uint kBinChains = 64;
const uint kBinWords = 1 + kBinChains;

// Occlusion culling first draws the clusters that were visible in the last frame, and then those of the rest that these
// do not hide. The history is a bit for each cluster in each view, hashed: a wrong bit costs time, never a shadow.
const uint kOnlyPhase = 0;
const uint kFirstPhase = 1;
const uint kSecondPhase = 2;
const uint kHistoryWords = 1 << 19; // in each of its two halves

// Drawing is specialised by the kind of view, plus this if it counts texels.
const uint kCountingVariant = 4;

struct RasterParams {
    uint instance_count;
    uint node_capacity;       // of each of the two lists
    uint cluster_capacity;    // likewise
    uint first_hardware_draw; // in the list of clusters
    uint patch_capacity;      // in 16-byte words
    uint first_family;        // not of local lights, whose faces are listed
    uint family_count;
    int side;              // of the image that is drawn to
    float lod_texels;      // the error allowed
    float hardware_texels; // clusters with at least this many to a triangle go to the hardware
    uint first_base_target;
    uint phase;
    uint history_half; // that this frame writes
};

#ifdef __cplusplus
static_assert(sizeof(View) == 144 && sizeof(Face) % 16 == 0 && sizeof(ViewSummary) % 16 == 0);
static_assert(kPyramidWords * 16 >= (4 * kViewEntries - 1) / 3, "the pyramid must hold every node");
} // namespace gnomon
#endif

#endif
