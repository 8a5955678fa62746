// Reads meshes and instances. A shader that writes instances declares them itself.
#ifndef GNOMON_GEOMETRY_MESHES_GLSL
#define GNOMON_GEOMETRY_MESHES_GLSL

#include "geometry/records.h"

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

uint vertex_count(Cluster cluster) {
    return cluster.sizes & 0xff;
}

uint triangle_count(Cluster cluster) {
    return cluster.sizes >> 8 & 0xff;
}

uint node_count(Instance instance, uint tier) {
    return instance.cluster_count + (1u << kNodeShift * tier) - 1 >> kNodeShift * tier;
}

uint first_node(Instance instance, uint tier) {
    uint first = 0;
    [[unroll]] for (uint below = 0; below < kTiers; ++below) first += below < tier ? node_count(instance, below) : 0;
    return first;
}

// A deformed instance has boxes only in tier 0.
Box load_box(Instance instance, uint tier, uint node) {
    return BoxesAt(instance.boxes).at[first_node(instance, tier) + node];
}

LodSpheres load_spheres(Instance instance, uint tier, uint node) {
    const uint64_t start = instance.mesh + kMeshHeaderBytes + 32 * first_node(instance, kTiers);
    return SpheresAt(start).at[first_node(instance, tier) + node];
}

Cluster load_cluster(Instance instance, uint cluster) {
    return ClustersAt(instance.mesh + kMeshHeaderBytes + 64 * first_node(instance, kTiers)).at[cluster];
}

WordsAt words_at(Instance instance, uint word) {
    return WordsAt(instance.mesh + 4 * uint64_t(word));
}

// The 32 bits that start `shift` bits into `low`.
uint bits_across(uint low, uint high, uint shift) {
    return uint(packUint2x32(uvec2(low, high)) >> shift);
}

// One of a list of three numbers each, which have at most 21 bits.
vec3 load_steps(Instance instance, uint first_word, uint packed_widths, uint index) {
    const uvec3 widths = uvec3(packed_widths) >> uvec3(0, kWidthBits, 2 * kWidthBits) & (1u << kWidthBits) - 1;
    const uint bit = index * (widths.x + widths.y + widths.z);
    WordsAt words = words_at(instance, first_word + bit / 32);
    const uint middle = words.at[1];
    const uvec2 bits = uvec2(bits_across(words.at[0], middle, bit % 32), bits_across(middle, words.at[2], bit % 32));
    const uvec3 steps =
        uvec3(bits.x, bits_across(bits.x, bits.y, widths.x), bits_across(bits.x, bits.y, widths.x + widths.y));
    return vec3(steps & (uvec3(1) << widths) - 1);
}

vec3 load_position(Instance instance, Cluster cluster, uint vertex) {
    const uint first_word = cluster.triangles + (3 * kCornerBits * triangle_count(cluster) + 31) / 32;
    if (cluster.grid.w != 0) {
        const vec3 steps = load_steps(instance, first_word, cluster.sizes >> 16, vertex);
        precise vec3 position = fma(steps, cluster.grid.www, cluster.grid.xyz);
        return position;
    }
    uint64_t address = instance.mesh + 4 * uint64_t(first_word + 3 * vertex);
    if (instance.positions != 0) {
        const uint source = words_at(instance, cluster.sources + vertex).at[0];
        address = instance.positions + uint64_t(source) * instance.position_stride;
    }
    FloatsAt position = FloatsAt(address);
    return vec3(position.at[0], position.at[1], position.at[2]);
}

uvec3 load_triangle(Instance instance, Cluster cluster, uint triangle) {
    const uint bit = 3 * kCornerBits * triangle;
    WordsAt words = words_at(instance, cluster.triangles + bit / 32);
    const uint corners = bits_across(words.at[0], words.at[1], bit % 32);
    return uvec3(corners) >> uvec3(0, kCornerBits, 2 * kCornerBits) & (1u << kCornerBits) - 1;
}

vec2 load_uv(Instance instance, Cluster cluster, uint vertex) {
    WordsAt words = words_at(instance, cluster.uvs);
    const UvGrid grid =
        UvGrid(uintBitsToFloat(words.at[0]), uintBitsToFloat(words.at[1]), uintBitsToFloat(words.at[2]), words.at[3]);
    if (grid.step == 0) return uintBitsToFloat(uvec2(words.at[4 + 2 * vertex], words.at[5 + 2 * vertex]));
    const vec2 steps = load_steps(instance, cluster.uvs + 4, grid.widths, vertex).xy;
    precise vec2 uv = fma(steps, vec2(grid.step), vec2(grid.u, grid.v));
    return uv;
}

Box box_between(vec3 low, vec3 high) {
    return Box(vec4(0.5 * low + 0.5 * high, 0), vec4(0.5 * high - 0.5 * low, kNoCoarser));
}

Box instance_box(Instance instance) {
    return box_between(from_ordered(instance.low.xyz), from_ordered(instance.high.xyz));
}

// Tests the exponent, since a compiler may assume that no float is a NaN.
bool is_finite(vec3 v) {
    return all(notEqual(floatBitsToUint(v) & 0x7f800000u, uvec3(0x7f800000u)));
}

#endif
