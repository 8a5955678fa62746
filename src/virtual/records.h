// The clipmaps and the cache, as shaders see them.
#ifndef GNOMON_VIRTUAL_RECORDS_H
#define GNOMON_VIRTUAL_RECORDS_H

#include "raster/views.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// What the CPU works out in doubles, for the GPU to place a clipmap by once it has looked at the depth buffer.
// Light space here is turned but not scaled, and has the camera at its origin.
struct ClipmapPlan {
    vec4 slice_low; // round what any one level serves, in its own texels
    vec4 slice_high;
    vec4 casters_low;  // light space; they stand in when no sample of the depth buffer finds a surface
    vec4 casters_high; // w: the least and the greatest texel size wanted
    uint coarse_side;  // in pages: 4, or 2 and only the outer view when the pool is small
    uint unused[3];
    Anchor levels[kPlannedLevels]; // consecutive
    Anchor coarse[kCoarseViews];
};

const uvec2 kMarkThreads = uvec2(16, 8);
const int kMarkBlock = 4;     // pixels along a side, for each thread
const uint kTileThreads = 32; // for each tile of local lights
const uint kGroupTiles = 4;
const uint kPointThreads = 128;
const uint kPointLights = 64; // that each row of workgroups marks points for

struct PointParams {
    vec4 origin; // an offset; w: how many times wider than a pixel a texel may be
    uint64_t positions;
    uint count;
    uint stride;
    uint camera_index;
    uint unused;
};

// To make requests fit, resolution falls in steps of a quarter of a level. After the last, only coarse pages are left.
const uint kCoarseOnlyStep = 29;
const uint kSteps = kCoarseOnlyStep + 1;

const uint kLocalViewBit = 1u << 31;

struct PoolPage {
    ivec2 place; // among all the pages of its level's plane
    uint view;   // with kLocalViewBit if it is a local light's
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

    uint step;
    uint crowding;     // the greatest of any camera
    uint merge_layers; // no room for dynamic pages of their own
    uint looks_ahead;  // the budget holds the next finer step back, so its pages are kept and drawn early
    uint ahead_quota;
    uint demand; // for pool pages

    uint ages[kAgeClasses]; // class 0 counts the empty pages instead
    uint available;
    uint taken;
    uint ahead_taken;

    uint pages_drawn;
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
    uint face_count;
};

const uint kPageThreads = 256;

// A bit for each page of a clipmap, or each square of a Face: its cached depths are out of date, or a dynamic caster is
// over it.
const uint kStaleStamp = 0;
const uint kDynamicStamp = 1;
const uint kStampWords = 2 * kViewEntries / 32;

struct CacheHeader {
    uint frame; // the last, and its step
    uint step;
    uint unused[2];
};

#ifdef __cplusplus
static_assert(2 * kAnchorTexels == kViewTexels);
static_assert(sizeof(ClipmapPlan) % 16 == 0 && sizeof(PoolPage) == 32);
} // namespace gnomon
#endif

#endif
