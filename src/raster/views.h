// What a technique and the rasteriser agree on: views, their page tables, and the lists of work.
#ifndef GNOMON_RASTER_VIEWS_H
#define GNOMON_RASTER_VIEWS_H

#include "gpu/shared.h"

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

// A window of kViewTexels on a light's plane. Its space counts texels on all three axes, with z toward the light.
// Casters are transformed relative to an anchor that seldom moves, and only then shifted by whole texels into the
// window, so a page comes out the same whichever frame draws it.
struct View {
    vec4 rows[3];     // from world units relative to `anchor`; w is added last
    vec4 anchor_high; // a world position, in two floats an axis
    vec4 anchor_low;
    vec4 camera;      // xyz: the camera in the window; w: texels per world unit
    ivec2 window;     // what to add to get from the rows' texels to the window's
    ivec2 first_page; // the window's corner among all the pages of the plane
    int depth_origin; // names where z is 0
    uint epoch;       // changes with the light; 0: the view has never been placed
    uint flags;
    uint caster_groups;
};

const uint kStaticLayer = 0;
const uint kDynamicLayer = 1;

// Two bits a node, one for each layer, from 128 x 128 nodes down to one.
const uint kPyramidWords = 1368;

// Where a view has pages to draw. All zeros means nowhere.
struct ViewSummary {
    uvec4 extent; // of the dirty pages: xy is kViewPages minus the lowest, zw is one more than the highest
    uint pyramid[kPyramidWords];
};

// A list's length, beside the indirect dispatch that consumes it.
struct Queue {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count; // may exceed the list's capacity
};

const uint kRequestQueue = 0; // the technique's own
const uint kDirtyPageQueue = 1;
const uint kBusyViewQueue = 2;
const uint kBatchQueue = 3;
const uint kClusterQueue = 4;
const uint kPatchQueue = 5;
const uint kOverflowQueue = 6; // counts what the last three had no room for
const uint kQueueCount = 7;

struct Work {
    Queue queues[kQueueCount];
    uint triangles;
    uint unused[3];
};

const uint kCullThreads = 128;

// The part of a large triangle that lies in one page.
struct Patch {
    ivec4 step_x; // xyz: as in Shape; w: the low half of the mesh's address if it is alpha-tested
    ivec4 step_y; // w: the high half
    ivec4 edges;  // w: the texels to visit, a byte for each side
    vec4 depth;   // w: the pool page
    vec4 u;       // w: the least depth
    vec4 v;       // w: the greatest
};

struct RasterParams {
    uint instance_count;
    uint batch_capacity;
    uint cluster_capacity;
    uint patch_capacity;
};

#ifdef __cplusplus
static_assert(sizeof(View) == 128 && sizeof(ViewSummary) % 16 == 0 && sizeof(Patch) == 96);
static_assert(kPyramidWords * 16 >= (4 * kViewEntries - 1) / 3, "the pyramid must hold every node");
} // namespace gnomon
#endif

#endif
