// The rasteriser's lists of work. Views of one type are drawn together, in a round of passes.
#ifndef GNOMON_RASTER_RECORDS_H
#define GNOMON_RASTER_RECORDS_H

#include "gpu/queue.h"
#include "maps/records.h"
#include "scene/records.h"

#ifdef __cplusplus
#include <algorithm>

namespace gnomon {
#endif

// Occlusion culling first draws the clusters that were visible in the last frame, and then those of the rest that these
// do not hide. The history is a bit for each cluster in each view, hashed: a wrong bit costs time, never a shadow.
const uint kOnlyPhase = 0;
const uint kFirstPhase = 1;
const uint kSecondPhase = 2;
const uint kHistoryWords = 1 << 18; // in each of its two halves

// With fewer batches of clusters to draw, a second phase would cost more than it could save.
const uint kLeastOccludedBatches = 1024;

GNOMON_SHARED_FUNCTION uint first_history_word(uint which_half) {
    return which_half * kHistoryWords;
}

// The queues of a round.
const uint kDirtyTileQueue = 0; // counts the tiles of the dirty pages
const uint kDirtyFaceQueue = 1; // has no dispatch
const uint kNodeQueue = 2;      // of the top tier
const uint kBatchQueue = 3;
const uint kPatchQueue = 4;  // counts words, and has no dispatch
const uint kSpillQueue = 5;  // has no list: see spill()
const uint kTestedQueue = 6; // these two only count clusters, for occlusion culling
const uint kHiddenQueue = 7;
const uint kClusterQueue = 8; // this and the rest come twice, for the two phases of occlusion culling
const uint kSplitQueue = 9;
const uint kFoliageQueue = 10;
const uint kHardwareQueue = 11;
const uint kHardwareDraw = 12; // no queue, but the VkDrawIndirectCommand that consumes the last one
const uint kPhaseQueues = 5;
const uint kRoundQueues = kClusterQueue + 2 * kPhaseQueues;

// Each storage has queues of its own.
GNOMON_SHARED_FUNCTION uint queue_index(uint storage, uint queue, uint phase) {
    return storage * kRoundQueues + queue + (queue >= kClusterQueue && phase == kSecondPhase ? kPhaseQueues : 0);
}

// Starts each frame as zeros.
struct Work {
    Queue queues[kStorages * kRoundQueues];
    uint earlier_layer_counts[kRoundQueues]; // where image layers take several rounds, the greatest before the last
    uint dirty_members[kMaxSunMaps];         // for each clipmap, a bit for each view with dirty pages
    uint clusters;
    uint overflows;  // entries that the lists had no room for
    uvec2 triangles; // 64 bits, like the next
    uvec2 splats;
    uint frame; // tells the CPU whose counts it reads
    uint unused;
};

// They cannot overflow: a dirty page is in the pool or is a face's base map.
struct DirtyLists {
    uint faces[kMaxFaces];
    uint pages[2 * kPoolIndices + kMaxFaces]; // addresses: the dense ones, and from kPoolIndices the hashed ones
};

// An entry of the lists of nodes and clusters is two words. The view fills what the other two leave of them.
const uint kDrawInstanceBits = 22;
const uint kDrawNodeBits = 24;
const uint kDrawViewBits = 64 - kDrawInstanceBits - kDrawNodeBits;

// The list of nodes has two halves, of `capacity` each: the batches, and the top nodes.
GNOMON_SHARED_FUNCTION uint top_node_place(uint index, uint capacity) {
    return capacity + index;
}

// Once the top nodes are culled, their room is used again for the jobs of split_triangles.
const uint kSplitJobEntries = 2;

const uint kCullThreads = 128;
const uint kFoliageThreads = 32;

// An instance with work that a list has no room for is spilled: draw_spilled draws it, with a team of workgroups.
const uint kMostTeamGroups = 2048;

// Large triangles are cut by page into patches, which hang from that page's bin: their count, and then the ends of this
// many chains, which take them in turn.
const uint kBinChains = 64;
const uint kBinWords = 1 + kBinChains;

// The first word of a target's bin. It has one for each phase, and targets count from 1.
GNOMON_SHARED_FUNCTION uint bin_of(uint target, uint phase) {
    return (2 * (target - 1) + uint(phase == kSecondPhase)) * kBinWords;
}

const uint kOverdrawTotalBytes = 8;

// After that total, overdraw is counted for each cell: of the pool's pages, and then of the image layers'.
GNOMON_SHARED_FUNCTION uint first_overdraw_cell(uint layer_page) {
    return (kPoolIndices + layer_page) * kCellsPerPage;
}

// Every page of an image layer is dirty.
GNOMON_SHARED_FUNCTION uint layer_tile_count(uint layers, uint side) {
    return layers * pages_per_layer(side) * kPageTiles;
}

struct RasterParams {
    uint instance_count;
    uint node_capacity;       // of each of the two lists
    uint cluster_capacity;    // likewise
    uint first_hardware_draw; // in the list of clusters
    uint patch_capacity;      // in 16-byte words
    uint first_view;          // of image layers, each of which is culled alone
    uint view_groups;         // how many clipmaps or layers; dirty faces are listed instead
    int side;                 // of the image that is drawn to
    float lod_texels;         // the error allowed
    float hardware_texels;    // clusters with at least this many to a triangle go to the hardware
    uint first_base_target;
    uint phase;
    uint history_half; // that this frame writes
    uint spill_teams;  // of draw_spilled's workgroups; instances are dealt out among them
    uint team_groups;  // a power of two
};

#ifdef __cplusplus
// In either phase of any round.
constexpr uint greatest_count(const Work& work, uint storage, uint queue) {
    const auto in_phase = [&](uint phase) {
        const uint earlier = storage == kImageLayer ? work.earlier_layer_counts[queue_index(0, queue, phase)] : 0;
        return std::max(work.queues[queue_index(storage, queue, phase)].count, earlier);
    };
    return std::max(in_phase(kFirstPhase), in_phase(kSecondPhase));
}

static_assert(GNOMON_IS_POWER_OF_TWO(kHistoryWords));
static_assert(kMaxMeshClusters <= (1U << kDrawNodeBits), "a listed draw must reach every cluster");
} // namespace gnomon
#endif

#endif
