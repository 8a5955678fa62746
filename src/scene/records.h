// Alpha masks and instances as shaders see them.
#ifndef GNOMON_SCENE_RECORDS_H
#define GNOMON_SCENE_RECORDS_H

#include "lod/records.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kWrapRepeat = 0;
const uint kWrapMirror = 1;
const uint kWrapClamp = 2;
const uint kFilterNearest = 1;

// After it comes a word for each corner of each texel, with the four alphas round it, so that a test is one read.
// Then come its coverage mips, from the finest.
struct AlphaMaskHeader {
    ivec2 size;
    uint sampler_bytes; // the wrap of each axis, and then the filter
    int first_fine_mip; // in which one point of a block often says little of it
};

// Coverage mips divide a mask evenly into blocks: the finest into a power of two each way, of at least this many
// texels.
const int kCoverageBlockShift = 2;

// `blocks` is how many the finest has.
GNOMON_SHARED_FUNCTION uint first_coverage_word(uint blocks, uint mip) {
    return 4 * (blocks - (blocks >> (2 * mip))) / 3;
}

// A block's word has four bytes: its least and greatest alpha, and the shares of its texels that reach a quarter and
// three quarters of the way between them.

const uint kInstanceCasts = 1; // exists, is not hidden and has triangles
const uint kInstanceDynamic = 2;

struct Instance {
    vec4 rows[3];         // of world_from_object, with the floats nearest to its translation
    vec4 translation_low; // what those leave of the doubles
    uvec3 low;     // of the object-space bounds, through to_ordered() so that refit_clusters can grow them atomically
    float stretch; // the most that it lengthens anything
    uvec3 high;
    uint index; // its place in the list of instances
    uint64_t mesh;
    uint64_t boxes;     // the mesh's own, or this instance's if it deforms
    uint64_t positions; // the host's; 0: the mesh's own
    uint position_stride;
    uint cluster_count;
    uint flags;
    uint caster_groups;
    uint changed_in_frame;
    uint unused;
};

const uint kInstanceThreads = 128; // in a pass with a thread for each
const uint kRefitClusters = 8;     // for each workgroup

struct RefitJob {
    uint instance;
    uint first_cluster;
};

// A list in the frame's arguments.
struct ListParams {
    uint64_t address;
    uint count;
};

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
