// The clipmaps and the cache, as shaders see them.
#ifndef GNOMON_VIRTUAL_RECORDS_H
#define GNOMON_VIRTUAL_RECORDS_H

#include "raster/views.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// A clipmap is one sun as one camera needs it. A level's number is the exponent field of its texel size as a float,
// and it lives in view (number % kLevels) of its clipmap, so levels keep their pages as the set of 17 slides.
const uint kLevels = 17;
const uint kCoarseViews = 2; // after the levels: round the camera, then everything in range
const uint kClipmapViews = kLevels + kCoarseViews;
const uint kMaxClipmaps = 64;

// Anchors lie on a lattice this many texels apart, on all three axes.
const int kAnchorTexels = kViewTexels / 2;

// The lattice point of one level that is nearest to the camera.
struct Anchor {
    vec4 world_high;
    vec4 world_low;
    vec4 camera; // from the anchor, in texels
    ivec4 cell;  // xyz: which lattice point, modulo 2^32; w: the level
};

const uint kPlannedLevels = 48;

// What the CPU works out in doubles, for the GPU to place a clipmap by once it has looked at the depth buffer.
// Light space here is turned but not scaled, and has the camera at its origin.
struct ClipmapPlan {
    vec4 rows[3];   // light_from_world
    vec4 slice_low; // round what any one level serves, in its own texels
    vec4 slice_high;
    vec4 casters_low;  // light space; they stand in when no sample of the depth buffer finds a surface
    vec4 casters_high; // w: the least and the greatest texel size wanted
    uint epoch;
    uint flags;
    uint caster_groups;
    uint coarse_side;              // in pages: 4, or 2 and only the outer view when the pool is small
    Anchor levels[kPlannedLevels]; // consecutive
    Anchor coarse[kCoarseViews];
};

const uint kCameraUnormDepth = 1;
const uint kCameraMirrored = 2;  // the cross product of steps right and down points away from the camera
const uint kCameraMarkedAll = 4; // every pixel's own look-up was marked
const uint kCameraHasNormals = 8;
const uint kCameraUnsignedNormals = 16;

struct CameraParams {
    // From (pixel x, pixel y, depth - far_depth, 1) to homogeneous light space, with w = 1 / the clip-space w.
    mat4 light_from_pixel;
    ivec4 viewport; // the first and the last pixel
    float far_depth;
    float depth_step;  // of a UNORM format, or the relative step of a float one
    float texel_scale; // the texel size wanted where the clip-space w is 1
    float pixel_scale; // a pixel's size there
    uint64_t plan;
    uint clipmap;
    uint flags;
};

const uvec2 kMarkThreads = uvec2(16, 8);
const int kMarkBlock = 4; // pixels along a side, for each thread
const uvec2 kResolveThreads = uvec2(32, 8);

// To make requests fit, resolution falls in steps of a quarter of a level. After the last, only coarse pages are left.
const uint kCoarseOnlyStep = 29;
const uint kSteps = kCoarseOnlyStep + 1;

struct PoolPage {
    ivec2 address; // among all the pages of its level's plane
    uint view;
    uint epoch;  // its view's when it was drawn; 0: the page is empty
    float scale; // and its texels per world unit
    int depth_origin;
    uint last_used; // frame
    uint slot;      // in this frame
};

// Pages leave the pool a whole class at a time, oldest first, so which ones go does not depend on the order of threads.
const uint kAgeClasses = 256;

// Counts that start each frame at zero.
struct Tally {
    // How many pages each step would have, of these kinds:
    uint needed[kSteps];
    uint uncached[kSteps];
    uint dynamic[kSteps]; // with dynamic casters to keep apart
    uint drawn[kSteps];   // either of the last two
    uint ahead[kSteps];   // not needed, but needed by the next finer step

    uint frame; // tells the CPU whose counts it reads
    uint step;
    uint merge_layers; // no room for dynamic pages of their own
    uint looks_ahead;  // the budget holds the next finer step back, so its pages are kept and drawn early
    uint ahead_quota;
    uint demand; // for pool pages

    uint ages[kAgeClasses]; // class 0 counts the empty pages instead
    uint available;
    uint taken;
    uint ahead_taken;

    uint pages_cached;
    uint pages_degraded;
    uint static_pages_drawn;
};

struct CacheParams {
    uint frame;
    uint pool_pages;
    uint view_count;
    uint instance_count;
    uint page_budget;
    uint forget_all;
    uint64_t changes; // see CasterFrame
    uint change_count;
    uint unused;
};

const uint kPageThreads = 256;

// A bit for each page of a view: its cached depths are out of date, or a dynamic caster is over it.
const uint kStaleStamp = 0;
const uint kDynamicStamp = 1;
const uint kStampWords = 2 * kViewEntries / 32;

struct CacheHeader {
    uint step;
    uint unused[3];
    uint finest_levels[kMaxClipmaps];
};

#ifdef __cplusplus
static_assert(sizeof(ClipmapPlan) % 16 == 0 && sizeof(CameraParams) == 112 && sizeof(PoolPage) == 32);
} // namespace gnomon
#endif

#endif
