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

// After it come its micromap, if it has one; its alphas, a byte each, inside a border of one texel; and its coverage
// mips, from the first fine one. Words are counted from its end.
struct AlphaMaskHeader {
    ivec2 size;
    uint sampler_bytes;    // the wrap of each axis, and then the filter
    float micromap_cutoff; // out of 255; 0: it has none
    uint first_alpha_word;
    uint coverage_origin; // where the finest mip would start, modulo 2^32
    int first_fine_mip;   // in which one point of a block often says little of it
    uint unused;
};

// The micromap has two bits for each cell between the centres of four texels, row by row. They say whether it is solid,
// and whether an edge crosses it, so that the first is only a guess.
const uint kSolidCell = 1;
const uint kEdgeCell = 2;
const uint kCellsPerWord = 16;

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
const uint kInstanceDeformed = 4;
const uint kInstanceSkinned = 8;
const uint kInstanceHasSplats = 16;
const uint kInstanceBroken = 32; // by a matrix that is not finite
const uint kInstanceOneSided = 64;
const uint kInstanceMirrored = 128; // told only of one that is one-sided

const uint kJointColumnsBytes = 64;
const uint kJointRowsBytes = 48;

// Still frames after which a caster is cached again.
const uint kLeastSettleFrames = 8;
const uint kMostSettleFrames = 256;

// For a cached caster that moves. Each return to the static layer redraws the pages under it, so one that keeps
// stopping and starting waits twice as long each time.
GNOMON_SHARED_FUNCTION uint next_settle_frames(uint last, uint64_t frames_still) {
    if (last == 0 || frames_still >= kMostSettleFrames) return kLeastSettleFrames;
    return last < kMostSettleFrames ? 2 * last : last;
}

struct Instance {
    vec4 rows[3];         // of world_from_object, with the floats nearest to its translation
    vec4 translation_low; // what those leave of the doubles
    uvec3 low; // of the object-space bounds, through to_ordered() so that refit_clusters can grow them atomically
    uint stretch_bits; // of the most that it and its pose lengthen anything, likewise
    uvec3 high;
    uint index; // its place in the list of instances
    uint64_t mesh;
    uint64_t own_memory; // deformed: its clusters' boxes. Skinned: a SkinState, and the rows of each joint
    uint64_t pose;       // the host's positions, or its joints' matrices
    uint pose_stride;
    uint cluster_count;
    uint flags;
    uint caster_groups;
    uint changed_in_frame;
    uint first_joint;
    float sway;                 // in world units, the most that its joints have moved it since it was at rest
    float cached_sway;          // the less of that and the last frame's
    float placed_stretch;       // without its pose
    uint deformed_stretch_bits; // the rest of it, if it is deformed
};

const uint kLinkCasts = 1; // otherwise the slot has no link
const uint kLinkIsNew = 2;
const uint kLinkSettles = 4; // its mobility is automatic
const uint kLinkDynamic = 8; // whatever its transform does

// What ties an instance to one of the host's transforms.
struct Link {
    vec4 rows[3]; // of what the transform is multiplied by; as in Instance, like the next
    vec3 translation_low;
    uint transform;
    vec3 low; // of its mesh in the rest pose
    uint index;
    vec3 high;
    uint flags;
};

// What the GPU alone knows of a link. It starts as zeros.
struct LinkHistory {
    uvec4 transform[3]; // the bits of the last one's rows
    uint last_move;     // a frame's number
    uint settle_frames;
    uint is_settling; // it is dynamic for having moved
    uint has_transform;
};

// There is one for each instance's slot, while any has a link.
struct LinkSlot {
    Link link;
    LinkHistory history;
};

struct Links {
    uint64_t table;
    uint64_t transforms;
    uint count; // of slots; 0: there is no table
    uint stride;
    uint frame;
    uint unused;
};

struct StoreLinksParams {
    uint64_t table;
    uint64_t changes;
    uint count;
};

struct SkinState {
    uint hash; // of its last matrices
    uint still_frames;
    uvec2 unused;
};

const uint kInstanceThreads = 128; // in a pass with a thread for each
const uint kRefitClusters = 8;     // for each workgroup

const uint kPosedInstances = 32; // likewise

struct PoseParams {
    uint64_t matrices;
    uint stride;
    uint instance_count;
    uint frame;
};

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
