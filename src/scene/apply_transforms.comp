#version 460
// Moves the instances whose transforms have changed, or which the CPU has just replaced, and takes them between the
// cache's layers as Instances does with its own. A thread takes a link.
#include "gpu/bindings.h"
#include "scene/links.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    Links links;
};
layout(set = kWorkSet, binding = kInstancesBinding, std430) buffer Instances {
    Instance instances[];
};

// As greatest_stretch().
float stretch_of(mat3 matrix) {
    const mat3 one = matrix * transpose(matrix);
    const mat3 other = transpose(matrix) * matrix;
    return sqrt(
        min(largest(abs(one[0]) + abs(one[1]) + abs(one[2])), largest(abs(other[0]) + abs(other[1]) + abs(other[2]))));
}

// It is scaled first, since a determinant goes as the cube of the numbers.
bool mirrors(mat3 matrix) {
    [[unroll]] for (int i = 0; i < 3; ++i) matrix[i] /= max(largest(abs(matrix[i])), 1e-30);
    return determinant(matrix) < 0;
}

LinkHistory next_history(LinkHistory history, Link link, mat3x4 transform, bool is_other) {
    const uint frames_still = links.frame - history.last_move;
    if (history.has_transform == 0) {
        history.settle_frames = history.is_settling = 0;
    } else if (is_other && history.is_settling == 0) {
        history.settle_frames = next_settle_frames(history.settle_frames, frames_still);
        history.is_settling = 1;
    } else if (!is_other && frames_still >= history.settle_frames) {
        history.is_settling = 0;
    }
    if ((link.flags & kLinkSettles) == 0) history.settle_frames = history.is_settling = 0;
    if (is_other) history.last_move = links.frame;
    history.has_transform = 1;
    [[unroll]] for (int row = 0; row < 3; ++row) history.transform[row] = floatBitsToUint(transform[row]);
    return history;
}

void move_instance(uint index, Placed placed, bool is_dynamic) {
    if (!placed.is_valid) placed = Placed(mat3x4(0), vec3(0), false);
    const float stretch = stretch_of(mat3(placed.rows));
    const float deformed_stretch = uintBitsToFloat(instances[index].deformed_stretch_bits);
    const uint kept_flags = instances[index].flags & ~(kInstanceCasts | kInstanceDynamic | kInstanceMirrored);
    [[unroll]] for (int row = 0; row < 3; ++row) instances[index].rows[row] = placed.rows[row];
    instances[index].translation_low = vec4(placed.translation_low, 0);
    instances[index].placed_stretch = stretch;
    instances[index].stretch_bits = floatBitsToUint(min(stretch * deformed_stretch, 1e30));
    instances[index].flags = kept_flags | (placed.is_valid ? kInstanceCasts : 0) | (is_dynamic ? kInstanceDynamic : 0) |
                             (mirrors(mat3(placed.rows)) ? kInstanceMirrored : 0);
    instances[index].changed_in_frame = links.frame;
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (!has_link(links, index)) return;
    LinkSlotsAt slots = LinkSlotsAt(links.table);
    const Link link = slots.at[index].link;
    const LinkHistory before = slots.at[index].history;
    const mat3x4 transform = load_transform(links, link);
    const bool is_other = is_other_transform(before, transform);
    const LinkHistory history = next_history(before, link, transform, is_other);
    const bool is_replaced = instances[index].changed_in_frame == links.frame;
    if (!is_other && !is_replaced && history.is_settling == before.is_settling) return;
    slots.at[index].history = history;
    move_instance(index, place(link, transform), history.is_settling != 0 || (link.flags & kLinkDynamic) != 0);
}
