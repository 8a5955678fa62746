// Reads an instance's mesh, as lod/records.h lays it out.
#ifndef GNOMON_SCENE_MESHES_GLSL
#define GNOMON_SCENE_MESHES_GLSL

#include "base/bits.glsl"
#include "scene/records.h"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer MeshAt {
    MeshHeader header;
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer BoxesAt {
    Box at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer SpheresAt {
    LodSpheres at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer ClustersAt {
    Cluster at[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer InstancesAt {
    Instance at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer WordsAt {
    uint at[];
};
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer FloatsAt {
    float at[];
};

vec3 load_vec3(uint64_t address) {
    FloatsAt floats = FloatsAt(address);
    return vec3(floats.at[0], floats.at[1], floats.at[2]);
}

// While they are, the rasteriser is compiled without poses.
layout(constant_id = 5) const bool kAllInstancesRigid = false;

bool is_deformed(Instance instance) {
    return !kAllInstancesRigid && (instance.flags & kInstanceDeformed) != 0;
}

bool is_skinned(Instance instance) {
    return !kAllInstancesRigid && (instance.flags & kInstanceSkinned) != 0;
}

// By either.
bool is_posed(Instance instance) {
    return is_deformed(instance) || is_skinned(instance);
}

float stretch_of(Instance instance) {
    return uintBitsToFloat(instance.stretch_bits);
}

uint node_count(Instance instance, uint tier) {
    const uint shift = kNodeShift * tier;
    return (instance.cluster_count + low_bits(shift)) >> shift;
}

uint first_node(Instance instance, uint tier) {
    uint first = 0;
    [[unroll]] for (uint below = 0; below < kTiers; ++below) first += below < tier ? node_count(instance, below) : 0;
    return first;
}

// In the rest pose.
Box load_box(Instance instance, uint tier, uint node) {
    return BoxesAt(instance.mesh + kMeshHeaderBytes).at[first_node(instance, tier) + node];
}

LodSpheres load_spheres(Instance instance, uint tier, uint node) {
    const uint64_t start = instance.mesh + kMeshHeaderBytes + kBoxBytes * first_node(instance, kTiers);
    return SpheresAt(start).at[first_node(instance, tier) + node];
}

uint64_t address_of_clusters(Instance instance) {
    return instance.mesh + kMeshHeaderBytes + (kBoxBytes + kLodSpheresBytes) * first_node(instance, kTiers);
}

Cluster load_cluster(Instance instance, uint cluster) {
    return ClustersAt(address_of_clusters(instance)).at[cluster];
}

// Round the vertices that it moves, in the rest pose.
Box load_joint_box(Instance instance, uint joint) {
    return BoxesAt(address_of_clusters(instance) + kClusterBytes * instance.cluster_count).at[joint];
}

WordsAt words_at(Instance instance, uint word) {
    return WordsAt(instance.mesh + 4 * uint64_t(word));
}

// The 32 bits that start `shift` bits into `low`.
uint bits_across(uint low, uint high, uint shift) {
    return uint(packUint2x32(uvec2(low, high)) >> shift);
}

uvec3 unpack_three(uint word, uint bits_each) {
    return (uvec3(word) >> uvec3(0, bits_each, 2 * bits_each)) & low_bits(bits_each);
}

// A cluster's positions or its UVTs, as they are stored.
struct Points {
    uint first_word;
    uint widths; // at most 21 bits each
    vec3 corner;
    float step; // 0: they are floats
};

Points positions_of(Cluster cluster) {
    return Points(first_position_word(cluster), position_widths(cluster), cluster.grid_corner, cluster.grid_step);
}

// A UVT is a UV and a transparency.
Points uvts_of(Instance instance, Cluster cluster) {
    WordsAt words = words_at(instance, cluster.uvs);
    FloatsAt floats = FloatsAt(words);
    const UvGrid grid = UvGrid(floats.at[0], floats.at[1], floats.at[2], floats.at[3], words.at[4]);
    return Points(cluster.uvs + kUvGridWords, grid.widths, vec3(grid.u, grid.v, grid.t), grid.step);
}

// A grid's step is a power of two and its points are floats, so nothing rounds, whether a driver fuses it or not.
vec3 load_point(Instance instance, Points points, uint index) {
    if (points.step == 0) return load_vec3(instance.mesh + 4 * uint64_t(points.first_word + 3 * index));
    const uvec3 widths = unpack_three(points.widths, kWidthBits);
    const uint bit = index * (widths.x + widths.y + widths.z);
    WordsAt words = words_at(instance, points.first_word + bit / 32);
    const uint middle = words.at[1];
    const uvec2 bits = uvec2(bits_across(words.at[0], middle, bit % 32), bits_across(middle, words.at[2], bit % 32));
    const uvec3 steps =
        uvec3(bits.x, bits_across(bits.x, bits.y, widths.x), bits_across(bits.x, bits.y, widths.x + widths.y));
    return vec3(steps & ((uvec3(1) << widths) - 1)) * points.step + points.corner;
}

vec3 load_vertex(Instance instance, Cluster cluster, Points points, uint vertex) {
    if (kind_of(cluster) != kCardCluster) return load_point(instance, points, vertex);
    const uint first = 3 * (vertex / 4);
    const vec3 corner = load_point(instance, points, first);
    precise vec3 point = corner;
    [[dont_unroll]] for (uint side = 1; side <= 2; ++side) {
        const vec3 step = load_point(instance, points, first + side) - corner;
        point += (vertex & side) != 0 ? step : vec3(0);
    }
    return point;
}

vec3 load_rest_position(Instance instance, Cluster cluster, uint vertex) {
    return load_vertex(instance, cluster, positions_of(cluster), vertex);
}

vec3 load_uvt(Instance instance, Cluster cluster, uint vertex) {
    return load_vertex(instance, cluster, uvts_of(instance, cluster), vertex);
}

// Its vertices' numbers.
uvec3 load_triangle(Instance instance, Cluster cluster, uint triangle) {
    if (kind_of(cluster) == kCardCluster)
        return 4 * (triangle / 2) + (triangle % 2 == 0 ? uvec3(0, 1, 2) : uvec3(3, 2, 1));
    const uint bit = 3 * kCornerBits * triangle;
    WordsAt words = words_at(instance, cluster.triangles + bit / 32);
    return unpack_three(bits_across(words.at[0], words.at[1], bit % 32), kCornerBits);
}

Box box_between(vec3 low, vec3 high) {
    return Box(0.5 * low + 0.5 * high, 0, 0.5 * high - 0.5 * low, kNoCoarser);
}

bool is_empty(Box box) {
    return any(lessThan(box.half_size, vec3(0)));
}

Box instance_box(Instance instance) {
    return box_between(from_ordered(instance.low), from_ordered(instance.high));
}

#endif
