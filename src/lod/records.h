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

// A mesh is one block of memory: this header, a Box for each node, LodSpheres for each, a Cluster for each cluster, a
// Box round the vertices of each joint, and then the clusters' data.
struct MeshHeader {
    uint64_t alpha_mask;  // address of an AlphaMaskHeader, which its words follow; 0: opaque
    float alpha_cutoff;   // out of 255
    float position_error; // how far storing them may have moved the vertices, in object space
    float least_error;    // of any cluster that was simplified
    uint joint_count;
    float part_width; // of its foliage, as a rule
    uint unused;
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
const float kLodTexels = 0.5F; // how far a simplified caster may stray from the true one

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
    uint triangles; // three vertex numbers each; the positions start at the next whole word. Or its splats
    uint uvs;       // a UvGrid, then each vertex's u, v and transparency, which is 1 less its alpha; 0: it is opaque
    uint bindings;  // of a mesh that is not rigid
    uint sizes;     // see pack_sizes()
};

// Far foliage is drawn as splats: points of its surface, each standing for an equal share of the solid area. Any number
// of a cluster's first are spread evenly through it, so a view draws only as many as it needs. The cluster starts with
// two floats: the area to share out among all of them, and that for as few as the next level has. Then each splat is a
// word: a byte of steps along each axis, and a normal.
const uint kClusterSplats = 2048;
const uint kSplatLevelRatio = 4;
const uint kSplatAreaWords = 2;
const int kSplatNormalSteps = 7; // each way from the middle of an octahedron's upper half, in four bits an axis
const float kSplatTexels = 2.0F; // that one covers face on
const float kSplatReach = 1.0F;  // in texels: the furthest centre of one that it covers, along an axis
const uint kFewestDrawnSplats = kClusterSplats / kSplatLevelRatio;

// Bindings say what moves a cluster's vertices. They start with a word that pack_bindings() makes, and a table; then
// each vertex has a record of as few bits as will do.
//
// Skinned: the table lists the cluster's joints. For each influence a record has a place in it, and a weight unless it
// is the last.
// Free: the table is the least source. A record has the rest of its source; with two influences, also that of an
// anchor, and then as a float how many times further from that the vertex has been drawn out.
const uint kMostInfluences = 4;
const uint kWeightBits = 14;
const uint kWholeWeight = (1 << kWeightBits) - 1;

GNOMON_SHARED_FUNCTION uint pack_bindings(uint index_bits, uint influences, uint table_words) {
    return index_bits | (influences << 8) | (table_words << 16);
}

struct UvGrid {
    float u;
    float v;
    float t;
    float step;
    uint widths;
};

const uint kMeshHeaderBytes = 32;
const uint kBoxBytes = 32;
const uint kLodSpheresBytes = 32;
const uint kClusterBytes = 32;
const uint kUvGridWords = 5;
const uint kCornerBits = 7;
const uint kWidthBits = 5;
const uint kMeshPaddingWords = 3; // a shader reads whole words, some of them past the bits that it wants

// What a cluster holds. All but the first are foliage: small parts that lie at random.
const uint kSurfaceCluster = 0;
const uint kLeafCluster = 1;
const uint kCardCluster = 2;
const uint kSplatCluster = 3;

// `widths` are those of x, y and z, in kWidthBits each; or the number of splats, with 1 for the other two counts.
GNOMON_SHARED_FUNCTION uint pack_sizes(uint kind, uint vertices, uint triangles, uint widths) {
    return kind | ((vertices - 1) << 2) | ((triangles - 1) << 9) | (widths << 16);
}

GNOMON_SHARED_FUNCTION uint kind_of(Cluster cluster) {
    return cluster.sizes & 3;
}

GNOMON_SHARED_FUNCTION uint vertex_count(Cluster cluster) {
    return ((cluster.sizes >> 2) & 0x7f) + 1;
}

GNOMON_SHARED_FUNCTION uint triangle_count(Cluster cluster) {
    return kind_of(cluster) == kSplatCluster ? 0 : ((cluster.sizes >> 9) & 0x7f) + 1;
}

// Every four vertices of a cluster of cards are a parallelogram, row by row. It stores the first three of them and one
// binding, and no vertex numbers.
GNOMON_SHARED_FUNCTION uint first_position_word(Cluster cluster) {
    return cluster.triangles +
           (kind_of(cluster) == kCardCluster ? 0 : (3 * kCornerBits * triangle_count(cluster) + 31) / 32);
}

GNOMON_SHARED_FUNCTION uint position_widths(Cluster cluster) {
    return cluster.sizes >> 16;
}

GNOMON_SHARED_FUNCTION uint splat_count(Cluster cluster) {
    return kind_of(cluster) == kSplatCluster ? cluster.sizes >> 16 : 0;
}

#ifdef __cplusplus
static_assert(sizeof(MeshHeader) == kMeshHeaderBytes && sizeof(Box) == kBoxBytes &&
              sizeof(LodSpheres) == kLodSpheresBytes && sizeof(Cluster) == kClusterBytes &&
              sizeof(UvGrid) == sizeof(uint) * kUvGridWords);
static_assert(kClusterVertices <= (1 << kCornerBits), "a corner must reach every vertex");
static_assert(kClusterVertices <= 128 && kClusterTriangles <= 128 && 3 * kWidthBits <= 16,
              "pack_sizes() must hold them");
} // namespace gnomon
#endif

#endif
