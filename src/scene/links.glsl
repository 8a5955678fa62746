// Places an instance by one of the host's transforms.
#ifndef GNOMON_SCENE_LINKS_GLSL
#define GNOMON_SCENE_LINKS_GLSL

#include "scene/poses.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) buffer LinkSlotsAt {
    LinkSlot at[];
};

// The same limit as for the CPU's matrices: no product of two overflows.
const float kLargestPlacedNumber = 1e15;

// As in Instance.
struct Placed {
    mat3x4 rows;
    vec3 translation_low;
    bool is_valid;
};

bool has_link(Links links, uint index) {
    return index < links.count && (LinkSlotsAt(links.table).at[index].link.flags & kLinkCasts) != 0;
}

mat3x4 load_transform(Links links, Link link) {
    return load_matrix(links.transforms + uint64_t(link.transform) * links.stride, links.stride);
}

// By its bits, so that one which is not finite can be still too.
bool is_other_transform(LinkHistory history, mat3x4 transform) {
    bool differs = history.has_transform == 0;
    [[unroll]] for (int row = 0; row < 3; ++row) differs =
        differs || floatBitsToUint(transform[row]) != history.transform[row];
    return differs;
}

// The nearest float, and what that leaves over. Knuth's two-sum.
vec2 exact_sum(float a, float b) {
    precise float sum = a + b;
    precise float from_b = sum - a;
    precise float rest = (a - (sum - from_b)) + (b - from_b);
    return vec2(sum, rest);
}

// Of the bits, since a compiler may assume that no float is a NaN.
bool is_placeable(vec4 row) {
    return all(lessThanEqual(floatBitsToUint(row) & low_bits(31), uvec4(floatBitsToUint(kLargestPlacedNumber))));
}

Placed place(Link link, mat3x4 transform) {
    Placed placed;
    placed.is_valid = true;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        const vec4 outer = link.rows[axis];
        precise vec4 row = outer.x * transform[0] + (outer.y * transform[1] + outer.z * transform[2]);
        const vec2 translation = exact_sum(outer.w, row.w);
        placed.rows[axis] = vec4(row.xyz, translation.x);
        placed.translation_low[axis] = translation.y + link.translation_low[axis];
        placed.is_valid = placed.is_valid && is_placeable(placed.rows[axis]);
    }
    return placed;
}

#endif
