// A view is one projection from a light: a level of a clipmap, a mip of a cube face, or a cascade.
#ifndef GNOMON_VIEWS_VIEW_H
#define GNOMON_VIEWS_VIEW_H

#include "views/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// How a view projects. In both, the greatest depth is the nearest to the light.
const uint kOrthographic = 0; // counts texels on all three axes, with z toward the light
const uint kPerspective = 1;  // counts world units, with z along the face's axis; its depths are 1 / z

// Where a view's depths are kept.
const uint kDensePages = 0;  // in the pool, through a page table with an entry for every page
const uint kHashedPages = 1; // in the pool, through a hash table that all such views share
const uint kImageLayer = 2;  // in a layer of an image
const uint kStorages = 3;

// Shaders take it as a constant, so each holds only the code that it needs.
struct ViewType {
    uint projection;
    uint storage;
};

// There are tables for these three. The storage also says how views are grouped, since dirty pages are listed by group.
const ViewType kClipmapView = {kOrthographic, kDensePages};
const ViewType kFaceView = {kPerspective, kHashedPages};
const ViewType kCascadeView = {kOrthographic, kImageLayer};

const int kViewTexels = 16384; // along a side, at most

// A level lives in view (its exponent % kClipmapLevels) of its clipmap, so levels keep their pages as the set slides.
const uint kClipmapLevels = 17;
const uint kCoarseViews = 2; // after the levels: round the camera, then everything in range
const uint kClipmapViews = kClipmapLevels + kCoarseViews;

// After a face's paged mips comes its base map, which is outside the pool and always drawn: however many lights there
// are and however small the pool, each keeps a shadow.
const uint kBaseMip = 8;
const uint kLastMip = kBaseMip - 1; // is one page
const uint kFaceViews = kBaseMip + 1;
const int kBaseTexels = 32;
const uint kLightFaces = 6;
const uint kMaxFaces = (kMaxLights + kMaxZooms) * kLightFaces;

// A lamp's faces overlap by this many texels of the last mip, so that only rays that pass close by it leave their face.
const int kFaceMargin = 9;

// Orthographic views are listed: the clipmaps', then the cascades. Perspective ones are numbered apart, face by face,
// and are worked out from their lights.
const uint kFirstCascadeView = kMaxSunMaps * kClipmapViews;
const uint kListedViews = kFirstCascadeView + kMaxCascadeLayers;

const uint kViewUncached = 2; // draws every caster in the dynamic layer
const uint kViewSoft = 4;     // of a light with a size: its pages are sliced, and a sun's fine cut-outs dithered
const uint kViewFloored = 8;  // draws nothing under floor_of(), since its pages are not expected to last

// A sun's view is a window on its plane. Casters are transformed relative to an anchor that seldom moves, and only then
// shifted by whole texels into the window, so a page comes out the same whichever frame draws it.
struct View {
    vec4 rows[3];     // from world units relative to the anchor; w is added last
    vec4 anchor_high; // a world position, in two floats an axis
    vec4 anchor_low;
    vec4 eye;              // the camera's, in the window
    float texels_per_unit; // of the world; in a perspective view, at z = 1
    int side;              // of the window
    ivec2 window;          // what to add to get from the rows' texels to the window's
    ivec2 first_page;      // the window's corner among all the pages of the plane
    int depth_origin;      // names where z is 0
    uint epoch;            // changes with the light; 0: the view has never been placed
    uint flags;
    uint caster_groups;
    float range; // of a local light. Of a hard sun's level, in texels: no point that selects it is further from the
                 // eye; or 0
    float slice_step; // of a soft view in pages: a power of two that its ceilings are multiples of
};

// A sun's views are anchored to lattices this many texels apart, on all three axes: one for each power of two that a
// texel's size may be. Each is named by the exponent field of that size as a float.
const int kAnchorTexels = kViewTexels / 2;
const uint kPlannedAnchors = 48;

// The point of one lattice that is nearest to the camera.
struct Anchor {
    vec4 world_high;
    vec4 world_low;
    vec4 eye;   // from the anchor, in texels
    ivec3 cell; // which point it is, modulo 2^32
    int exponent;
};

#ifdef __cplusplus
static_assert(kClipmapViews <= 32 && kFaceViews <= 32, "a group's views take a bit each of one word");
static_assert(kBaseTexels == (kViewTexels >> (kBaseMip + 1)), "a base map is two levels above the last paged mip");
} // namespace gnomon
#endif

#endif
