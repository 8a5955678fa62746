// A mesh as it is stored, and as shaders read it. A cluster is what others call a meshlet.
#ifndef GNOMON_LOD_RECORDS_H
#define GNOMON_LOD_RECORDS_H

#include "base/numbers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

const uint kClusterTriangles = 128;
const uint kClusterVertices = 128;
const uint kMaxMeshClusters = 1 << 24; // of all levels; the largest mesh allowed has far fewer

// A mesh is one block of memory: this header, a Box for each node, LodSpheres for each, a Cluster for each cluster, and
// then the clusters' data.
struct MeshHeader {
    uint64_t alpha_mask;  // address of an AlphaMaskHeader, which its words follow; 0: opaque
    float alpha_cutoff;   // out of 255
    float position_error; // how far storing them may have moved the vertices, in object space
};

// A mesh's clusters, of all levels of detail, are the leaves of a bounding volume hierarchy with no pointers: node n of
// a tier stands for nodes n * kNodeChildren onward of the tier below. Each tier is stored after the last.
const uint kNodeShift = 5;
const uint kNodeChildren = 1 << kNodeShift;
const uint kClusterTier = 0;
const uint kBatchTier = 1;
const uint kTopTier = 2;
const uint kTiers = 3;

// A cluster is drawn where its own error is small enough and that of the clusters made from it is not. Higher nodes
// hold the least of the first and the greatest of the second. Errors are distances in object space.
struct Box {
    vec3 centre;
    float own_error;
    vec3 half_size;      // negative: empty
    float coarser_error; // or kNoCoarser
};

const float kNoCoarser = 1e30F;

// In a perspective view each error is judged at the nearest point of its sphere: a centre, then a radius. Clusters that
// were simplified together share theirs, and so agree. Both spheres of a higher node contain all of those below it.
struct LodSpheres {
    vec4 own;
    vec4 coarser;
};

// Offsets count 4-byte words from the mesh's header. Each cluster has its own copy of its vertices, as whole steps from
// its corner on a grid that the mesh shares, in as many bits as each axis needs. A step is a power of two, so decoding
// never rounds and neighbours agree. Where the step is 0 the vertices are floats.
struct Cluster {
    vec3 grid_corner;
    float grid_step;
    uint triangles; // three vertex numbers each; the positions start at the next whole word
    uint uvs;       // a UvGrid, and then for each vertex u, v and its transparency, which is 1 less its alpha
    uint sources;   // for each vertex, its number in the host's geometry
    uint sizes;     // see pack_sizes()
};

struct UvGrid {
    float u;
    float v;
    float t;
    float step;
    uint widths;
};

const uint kMeshHeaderBytes = 16;
const uint kBoxBytes = 32;
const uint kLodSpheresBytes = 32;
const uint kUvGridWords = 5;
const uint kCornerBits = 7;
const uint kWidthBits = 5;
const uint kMeshPaddingWords = 3; // a shader reads whole words, some of them past the bits that it wants

// `widths` are those of x, y and z, in kWidthBits each.
GNOMON_SHARED_FUNCTION uint pack_sizes(uint vertices, uint triangles, uint widths) {
    return vertices | (triangles << 8) | (widths << 16);
}

GNOMON_SHARED_FUNCTION uint vertex_count(Cluster cluster) {
    return cluster.sizes & 0xff;
}

GNOMON_SHARED_FUNCTION uint triangle_count(Cluster cluster) {
    return (cluster.sizes >> 8) & 0xff;
}

GNOMON_SHARED_FUNCTION uint position_widths(Cluster cluster) {
    return cluster.sizes >> 16;
}

#ifdef __cplusplus
static_assert(sizeof(MeshHeader) == kMeshHeaderBytes && sizeof(Box) == kBoxBytes &&
              sizeof(LodSpheres) == kLodSpheresBytes && sizeof(UvGrid) == sizeof(uint) * kUvGridWords);
static_assert(kClusterVertices <= (1 << kCornerBits), "a corner must reach every vertex");
static_assert(kClusterVertices < 256 && kClusterTriangles < 256 && 3 * kWidthBits <= 16, "pack_sizes() must hold them");
} // namespace gnomon
#endif

#endif
