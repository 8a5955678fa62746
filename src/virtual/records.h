// Marking and the cache, as shaders see them.
#ifndef GNOMON_VIRTUAL_RECORDS_H
#define GNOMON_VIRTUAL_RECORDS_H

#include "gpu/queue.h"
#include "maps/records.h"
#include "views/caster_records.h"
#include "views/receivers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// What the CPU works out in doubles, for the GPU to place a clipmap by once it has looked at the depth buffer.
struct ClipmapPlan {
    vec4 slice_low; // round what any one level serves, in its own texels
    vec4 slice_high;
    // In light space, with the texel sizes that they want: for when no sample of the depth buffer finds a surface.
    vec4 receivers_low;
    vec4 receivers_high;
    vec3 casters_low;
    float level_slack; // how far from the eye, in world units, a camera that shares the clipmap may be
    vec3 casters_high;
    float shadow_reach;     // how far to the side of the casters any page, however coarse, may show their shadow
    uint coarse_side;       // in pages
    uint coarse_views;      // that are requested, from the outer one inward
    float outermost_caster; // as in Clipmap, like `outward`
    float level_range;      // as in View
    vec4 outward;
    uvec2 unused;
    uint any_posed; // then casters may be anywhere: the box holds only their rest poses
    uint forgets_all;
    Anchor anchors[kPlannedAnchors]; // of consecutive exponents
    Anchor coarse_anchors[kCoarseViews];
};

const int kInnerCoarseLevels = 4; // below the outer coarse view
const float kCoarseBlurTexels = 3;

struct WidenClipmapParams {
    NarrowPlan plan;
    float far_reach;      // from the eye to the far plane's corners
    float size_per_reach; // of the texels that a point wants; 0 for an orthographic camera
    float coarse_texels;  // from the camera to the edge of the coarse pages, at the least
    float least_size;     // that any point wants
    uint has_receivers;   // the plan's are a frustum's, and stay
};

const uint kMostCoarsePages = 32; // of a clipmap

// In both of these, `depths` gives points in the sun's light space.
struct PlaceClipmapParams {
    DepthBuffer depths;
    uint64_t plan;
    uint light;
    uint clipmap;
};

struct MarkPagesParams {
    DepthBuffer depths;
    uint light;
    uint clipmap;
    int stride; // in pixels
};

const uvec2 kMarkThreads = uvec2(16, 8);
const int kMarkBlock = 4; // pixels along a side, for each thread

struct MarkFrustumParams {
    Frustum frustum; // gives points in the sun's light space
    uint64_t plan;
    uint light;
    uint clipmap;
};

struct MarkPointsParams {
    HostPoints points;
    float pixel_scale; // how many times wider than a pixel a texel may be
};

const uint kPointLights = 64; // that each row of workgroups marks points for

// To make requests fit, a resolution bias is added to every light's own. At the last, only the coarse pages are left.
const uint kCoarseOnlyBias = 29;
const uint kBiases = kCoarseOnlyBias + 1;

// Each dense view has a bit for each page, and each face one for each square of a grid, in each of two planes.
const uint kInvalidPlane = 0; // what is cached there is out of date
const uint kDynamicPlane = 1; // a dynamic caster is over it
const uint kInvalidationPlanes = 2;
const int kFaceSquares = 32; // along a side

struct ViewInvalidation {
    uint words[kInvalidationPlanes * kPagesPerView / 32];
};

struct FaceInvalidation {
    uint rows[kInvalidationPlanes * kFaceSquares];
};

// Beside their request, a hashed page's receivers leave a word in each of these arrays, which start each frame at zero.
const uint kOwnCellsArray = 0; // of those that marked the page itself: their request, and their cells' rows and columns
const uint kOwnNearestArray = 1; // the bits of their greatest depth. This and the next are there only for lamps
const uint kNearestArray = 2;    // the same, of those under the page as well
const uint kFaceReceiverArrays = 3;

struct InvalidateParams {
    Links links;
    uint64_t changes;  // as in CasterFrame
    uint caster_count; // of those, or of all instances
    uint view_count;   // dense ones
    uint face_count;
    uint frame;
    uint forget_all;
};

struct BaseMapState {
    uint epoch; // of what it holds; 0 if that will not last
    uint has_casters;
};

// The cache's truth: what one page of the pool holds.
struct PoolPage {
    ivec2 place; // among all the pages of its level's plane
    uint view;   // with kHashedViewBit if it is a face's
    uint epoch;  // this and the next two are its view's when it was drawn; 0: the page is empty
    float texels_per_unit;
    int depth_origin;
    uint last_used; // frame
    uint slot;      // in this frame
};

const uint kHashedViewBit = 1U << 31;

struct CacheHeader {
    uint frame; // the last, and its resolution bias
    uint resolution_bias;
    uvec2 unused;
};

// Eviction is LRU, a whole bucket of pages at a time, so which ones go does not depend on the order of threads.
const uint kLruBuckets = 256;

// They start each frame at zero.
struct CacheCounters {
    Queue requests; // the slots with any
    Queue marked;   // the first of those, which marking listed; propagate_requests adds the rest

    // How many pages each resolution bias would have, of these kinds:
    uint needed[kBiases];
    uint missing[kBiases]; // from the cache
    uint dynamic[kBiases]; // with dynamic casters to keep apart
    uint drawn[kBiases];   // either of the last two
    uint finer[kBiases];   // not needed, but needed at the next lower bias

    uint last_resolution_bias;
    uint resolution_bias;
    uint light_load_bias; // the greatest of any camera
    // How many more pages can keep their dynamic casters apart: of those that are cached, and of the rest.
    int cached_quota;
    int missing_quota;
    uint prefetches; // the budget holds the next lower bias back, so its pages are kept and drawn early
    uint prefetch_quota;
    uint demand; // for pool pages

    int lru_buckets[kLruBuckets]; // bucket 0 counts the empty pages instead
    uint free_pages;
    uint taken_pages;
    uint prefetched_pages;

    uint pages_drawn;
    uint pages_cached;
    uint pages_degraded;
    uint static_pages_drawn;
};

// For the passes that allocate.
struct CacheParams {
    uvec2 reassigned_clipmaps; // a bit for each whose pages were drawn for another camera, which has its own pivot
    uint frame;
    uint pool_pages;
    uint view_count; // dense ones
    uint face_count;
    uint page_budget;
    uint forget_all;
    uint instance_count;
    uint unused;
};

const uint kPageThreads = 256;
const uint kLevelThreads = 16; // in a pass that takes each request to all the levels above it

#ifdef __cplusplus
static_assert(kBiases - 1 + kBiasesPerLevel - 1 <= 32, "all but the last bias read their requests from one word");
static_assert(kLevelThreads + 1 >= kClipmapLevels && kLevelThreads >= kBaseMip);
static_assert(kPageThreads == kLruBuckets, "a thread adds up each bucket");
static_assert(kFaceSquares == 32 && kViewPages % 32 == 0, "rows of invalidation bits are whole words");
} // namespace gnomon
#endif

#endif
