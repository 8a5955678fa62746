// Meshes and instances as shaders see them.
#ifndef GNOMON_GEOMETRY_RECORDS_H
#define GNOMON_GEOMETRY_RECORDS_H

#include "gpu/shared.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kClusterTriangles = 128;
const uint kClusterVertices = 128;

// A mesh is one block of memory: this header, a Box for each node, LodSpheres for each, a Cluster for each cluster, and
// then the clusters' data.
struct MeshHeader {
    uint64_t alpha_mask;  // address of an AlphaMaskHeader, which its words follow; 0: opaque
    float alpha_cutoff;   // out of 255
    float position_error; // how far storing them may have moved the vertices, in object space
};

const uint kMeshHeaderBytes = 16;

// A mesh's clusters, of all levels of detail, are the leaves of a tree with no pointers: node n of a tier stands for
// nodes n * kNodeChildren onward of the tier below. Tier 0 is the clusters, and each tier is stored after the last.
const uint kNodeShift = 5;
const uint kNodeChildren = 1 << kNodeShift;
const uint kTiers = 3;

// A cluster is drawn where its own error is small enough and that of the clusters made from it is not. Higher nodes
// hold the least of the first and the greatest of the second. Errors are distances in object space.
struct Box {
    vec4 centre;    // w: the own error
    vec4 half_size; // negative: empty. w: the coarser error, or kNoCoarser
};

const float kNoCoarser = 1e30F;

// In a perspective view each error is judged at the nearest point of its sphere. Clusters that were simplified
// together share theirs, and so agree. Both spheres of a higher node contain all of those below it.
struct LodSpheres {
    vec4 own;
    vec4 coarser;
};

// Offsets count 4-byte words from the mesh's header. Each cluster has its own copy of its vertices, as whole steps from
// its corner on a grid that the mesh shares, in as many bits as each axis needs. A step is a power of two, so decoding
// never rounds and neighbours agree. Where the step is 0 the vertices are floats.
struct Cluster {
    vec4 grid;      // xyz: the corner; w: the step
    uint triangles; // three vertex numbers each; the positions start at the next whole word
    uint uvs;       // a UvGrid, and then the UVs
    uint sources;   // for each vertex, its number in the host's geometry
    uint sizes;     // vertices | triangles << 8 | the widths of x, y and z << 16
};

struct UvGrid {
    float u;
    float v;
    float step;
    uint widths;
};

const uint kCornerBits = 7;
const uint kWidthBits = 5;
const uint kMeshPaddingWords = 3; // a shader reads whole words, some of them past the bits that it wants

const uint kWrapRepeat = 0;
const uint kWrapMirror = 1;
const uint kWrapClamp = 2;

// After it comes a word for each corner of each texel, with the four alphas round it, so that a test is one read.
struct AlphaMaskHeader {
    ivec2 size;
    uvec2 wrap;
};

const uint kInstanceCasts = 1; // exists, is not hidden and has triangles
const uint kInstanceDynamic = 2;

struct Instance {
    // The rows of world_from_object. The translation is a double in two floats: w here, and the rest below.
    vec4 rows[3];
    vec4 translation_low; // w: the most that it stretches a length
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
static_assert(sizeof(MeshHeader) == kMeshHeaderBytes && sizeof(LodSpheres) == 32 && sizeof(Box) == 32 &&
              sizeof(Cluster) == 32 && sizeof(Instance) == 144);
static_assert(kClusterVertices <= 1 << kCornerBits && kClusterTriangles < 256, "a Cluster must hold its sizes");
} // namespace gnomon
#endif

#endif
