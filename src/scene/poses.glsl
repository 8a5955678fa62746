// Moves vertices and boxes by an instance's joints, or to the host's positions, as their bindings say.
#ifndef GNOMON_SCENE_POSES_GLSL
#define GNOMON_SCENE_POSES_GLSL

#include "base/vectors.glsl"
#include "scene/meshes.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer VectorsAt {
    vec4 at[];
};

// The three rows of one of the host's matrices, as the columns of this. A point times it is the moved point.
mat3x4 load_matrix(uint64_t address, uint stride) {
    VectorsAt vectors = VectorsAt(address);
    if (stride == kJointRowsBytes) return mat3x4(vectors.at[0], vectors.at[1], vectors.at[2]);
    return transpose(mat4x3(vectors.at[0].xyz, vectors.at[1].xyz, vectors.at[2].xyz, vectors.at[3].xyz));
}

mat3x4 load_joint(Instance instance, uint joint) {
    return load_matrix(instance.pose + joint * instance.pose_stride, instance.pose_stride);
}

struct Bindings {
    uint index_bits;
    uint influences;
    uint table_words;
    uint table; // its first word
};

Bindings load_bindings(Instance instance, Cluster cluster) {
    const uint word = words_at(instance, cluster.bindings).at[0];
    return Bindings(word & 0xff, (word >> 8) & 0xff, word >> 16, cluster.bindings + 1);
}

// The 32 bits from a place in the records.
uint record_bits(Instance instance, Bindings bindings, uint bit) {
    WordsAt words = words_at(instance, bindings.table + bindings.table_words + bit / 32);
    return bits_across(words.at[0], words.at[1], bit % 32);
}

// It has the same bits in every cluster that holds the vertex.
mat3x4 blend_joints(Instance instance, Bindings bindings, uint record) {
    const uint field_bits = bindings.index_bits + kWeightBits;
    uint bit = record * (bindings.influences * field_bits - kWeightBits);
    uint left = kWholeWeight;
    precise mat3x4 blend = mat3x4(0);
    [[dont_unroll]] for (uint i = 1; left != 0; ++i, bit += field_bits) {
        const uint field = record_bits(instance, bindings, bit);
        const uint weight = i == bindings.influences ? left : (field >> bindings.index_bits) & kWholeWeight;
        const uint joint = words_at(instance, bindings.table + (field & low_bits(bindings.index_bits))).at[0];
        blend += load_joint(instance, joint) * (weight * (1.0 / kWholeWeight));
        left -= weight;
    }
    return blend;
}

vec3 load_host_position(Instance instance, Bindings bindings, uint bit) {
    const uint source = words_at(instance, bindings.table).at[0] +
                        (record_bits(instance, bindings, bit) & low_bits(bindings.index_bits));
    return load_vec3(instance.pose + uint64_t(source) * instance.pose_stride);
}

vec3 load_deformed_position(Instance instance, Bindings bindings, uint vertex) {
    const bool has_anchors = bindings.influences != 1;
    const uint bit = vertex * (has_anchors ? 2 * bindings.index_bits + 32 : bindings.index_bits);
    const vec3 position = load_host_position(instance, bindings, bit);
    if (!has_anchors) return position;
    const float growth = uintBitsToFloat(record_bits(instance, bindings, bit + 2 * bindings.index_bits));
    const vec3 anchor = load_host_position(instance, bindings, bit + bindings.index_bits);
    return exact_multiply_add(position - anchor, growth, anchor);
}

vec3 load_position(Instance instance, Cluster cluster, uint vertex) {
    if (is_deformed(instance)) return load_deformed_position(instance, load_bindings(instance, cluster), vertex);
    const vec3 rest = load_rest_position(instance, cluster, vertex);
    if (!is_skinned(instance)) return rest;
    const uint record = kind_of(cluster) == kCardCluster ? vertex / 4 : vertex;
    const mat3x4 blend = blend_joints(instance, load_bindings(instance, cluster), record);
    vec3 position;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) position[axis] = exact_dot(blend[axis].xyz, rest, blend[axis].w);
    return position;
}

// Grows `low` and `high` round a box that a joint has moved, with room for rounding.
void add_moved_box(Box box, mat3x4 joint, inout vec3 low, inout vec3 high) {
    const mat3x4 sizes = mat3x4(abs(joint[0]), abs(joint[1]), abs(joint[2]));
    const vec3 centre = vec4(box.centre, 1) * joint;
    const vec3 reach = (vec4(box.half_size, 0) + 2e-6 * vec4(abs(box.centre) + box.half_size, 1)) * sizes;
    low = min(low, centre - reach);
    high = max(high, centre + reach);
}

// A blended point lies between the places that each of its joints would take it to.
Box load_cluster_box(Instance instance, uint index) {
    if (is_deformed(instance)) return BoxesAt(instance.own_memory).at[index];
    const Box rest = load_box(instance, kClusterTier, index);
    if (!is_skinned(instance)) return rest;
    const Bindings bindings = load_bindings(instance, load_cluster(instance, index));
    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    [[dont_unroll]] for (uint i = 0; i < bindings.table_words; ++i)
        add_moved_box(rest, load_joint(instance, words_at(instance, bindings.table + i).at[0]), low, high);
    return box_between(max(low, from_ordered(instance.low)), min(high, from_ordered(instance.high)));
}

#endif
