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
    return cluster.counts & 0xffff;
}

uint triangle_count(Cluster cluster) {
    return cluster.counts >> 16;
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

vec3 load_position(Instance instance, Cluster cluster, uint vertex) {
    uint64_t address = instance.mesh + 4 * uint64_t(cluster.positions + 3 * vertex);
    if (instance.positions != 0) {
        const uint source = WordsAt(instance.mesh).at[cluster.sources + vertex];
        address = instance.positions + uint64_t(source) * instance.position_stride;
    }
    FloatsAt position = FloatsAt(address);
    return vec3(position.at[0], position.at[1], position.at[2]);
}

uvec3 load_triangle(Instance instance, Cluster cluster, uint triangle) {
    const uint word = WordsAt(instance.mesh).at[cluster.positions + 3 * vertex_count(cluster) + triangle];
    return uvec3(word, word >> 8, word >> 16) & 0xff;
}

vec2 load_uv(Instance instance, Cluster cluster, uint vertex) {
    FloatsAt words = FloatsAt(instance.mesh);
    return vec2(words.at[cluster.uvs + 2 * vertex], words.at[cluster.uvs + 2 * vertex + 1]);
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
