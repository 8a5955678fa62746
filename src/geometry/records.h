// Meshes and instances as shaders see them.
#ifndef GNOMON_GEOMETRY_RECORDS_H
#define GNOMON_GEOMETRY_RECORDS_H

#include "gpu/shared.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kClusterTriangles = 128;
const uint kClusterVertices = 128;

// A mesh is one block of memory: this header, a Box for each cluster, a Cluster for each, then the clusters' data.
struct MeshHeader {
    uint64_t alpha_mask; // address of an AlphaMaskHeader, which its bytes follow; 0: opaque
    float alpha_cutoff;  // out of 255
    uint unused;
};

struct Box {
    vec4 centre;
    vec4 half_size; // negative: empty
};

// Offsets count 4-byte words from the mesh's header. Each cluster has its own copy of its vertices.
struct Cluster {
    uint positions; // three floats a vertex, then a word a triangle: three 8-bit vertex numbers
    uint uvs;       // two floats a vertex
    uint sources;   // for each vertex, its number in the host's geometry
    uint counts;    // vertices | triangles << 16
};

const uint kWrapRepeat = 0;
const uint kWrapMirror = 1;
const uint kWrapClamp = 2;

struct AlphaMaskHeader {
    ivec2 size;
    uvec2 wrap;
};

const uint kInstanceCasts = 1; // exists, is not hidden and has triangles
const uint kInstanceDynamic = 2;

struct Instance {
    // The rows of world_from_object. The translation is a double in two floats: w here, and the rest below.
    vec4 rows[3];
    vec4 translation_low;
    // Object-space bounds in xyz, through to_ordered() so that refit_clusters can grow them atomically.
    uvec4 low;
    uvec4 high;
    uint64_t mesh;
    uint64_t boxes;     // the mesh's own, or this instance's if it deforms
    uint64_t positions; // the host's; 0: the mesh's own
    uint position_stride;
    uint cluster_count;
    uint flags;
    uint caster_groups;
    uint changed_in_frame;
    uint index; // its place in the list of instances
};

const uint kRefitClusters = 8; // for each workgroup

struct RefitJob {
    uint instance;
    uint first_cluster;
};

// A list in the frame's arguments.
struct ListParams {
    uint64_t address;
    uint count;
    uint unused;
};

#ifdef __cplusplus
static_assert(sizeof(MeshHeader) == 16 && sizeof(Box) == 32 && sizeof(Cluster) == 16 && sizeof(Instance) == 144);
} // namespace gnomon
#endif

#endif
