#version 460
// Gives the skinned instances this frame's matrices, bounds them, and finds how far they have swayed since they were
// last at rest. The CPU hears of none of it. A few threads take an instance, and share its joints.
#include "base/hash.glsl"
#include "gpu/bindings.h"
#include "gpu/groups.glsl"
#include "scene/poses.glsl"

const uint kJointThreads = 4;
const uint kThreads = kPosedInstances * kJointThreads;

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Push {
    PoseParams params;
};
layout(set = kWorkSet, binding = kInstancesBinding, std430) buffer Instances {
    Instance instances[];
};
layout(buffer_reference, std430, buffer_reference_align = 16) buffer SkinAt {
    SkinState state;
    mat3x4 still_joints[]; // as they were when it was last at rest
};

// What some of an instance's joints do.
struct Reach {
    vec3 low;
    float squared_stretch;
    vec3 high;
    float moved; // from where it was at rest; kHuge if a matrix is not finite
    uint hash;
};

shared Reach reaches[kThreads];
shared bool comes_to_rest[kPosedInstances];

Reach add_joint(Reach reach, Box box, mat3x4 joint, mat3x4 still) {
    add_moved_box(box, joint, reach.low, reach.high);
    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    add_moved_box(box, joint - still, low, high);
    reach.moved = max(reach.moved, min(length(max(-low, high)), 1e30));
    // By Gershgorin's bound, as in greatest_stretch().
    const mat3 product = mat3(joint) * transpose(mat3(joint));
    reach.squared_stretch = max(reach.squared_stretch, largest(abs(product[0]) + abs(product[1]) + abs(product[2])));
    [[unroll]] for (int row = 0; row < 3; ++row) {
        const uvec4 terms = floatBitsToUint(joint[row]) * kHashFactors;
        reach.hash = (reach.hash ^ (reach.hash >> 15) ^ (terms.x + terms.y + terms.z + terms.w)) * kHashFactors.x;
        if (!is_finite(joint[row].xyz) || !is_finite(joint[row].www)) reach.moved = kHuge;
    }
    return reach;
}

Reach joined(Reach a, Reach b) {
    return Reach(min(a.low, b.low), max(a.squared_stretch, b.squared_stretch), max(a.high, b.high),
                 max(a.moved, b.moved), a.hash * kHashFactors.y + b.hash);
}

// Any two poses since its rest are within it. It grows in steps, since each redraws the pages that hold the instance.
float sway_for(Instance instance, float moved) {
    const float sway = 2 * moved * instance.placed_stretch;
    return sway <= instance.sway ? instance.sway : power_of(exponent_of(min(sway, 1e30)) + 1);
}

// Returns whether this pose is its new one of rest.
bool update(Instance instance, Reach reach, bool is_new) {
    SkinState state = SkinAt(instance.own_memory).state;
    if (is_new) state = SkinState(reach.hash, 0, uvec2(0));
    const bool moves = reach.hash != state.hash;
    state.hash = reach.hash;
    state.still_frames = moves ? 0 : min(state.still_frames + 1, kLeastSettleFrames);
    const bool rests = is_new || (instance.sway != 0 && state.still_frames == kLeastSettleFrames);
    const bool is_broken = reach.moved == kHuge || !is_finite(reach.high - reach.low);
    const bool was_broken = (instance.flags & kInstanceBroken) != 0;
    SkinAt(instance.own_memory).state = state;

    // The bounds hold the last pose too if the cache must forget that.
    const uint index = instance.index;
    const float moved = is_broken || was_broken ? 1e30 : max(reach.moved, 1e-30);
    const float sway = rests ? 0 : moves ? sway_for(instance, moved) : instance.sway;
    const bool changes = !is_new && sway != instance.sway;
    uvec3 low = uvec3(to_ordered(kHuge));
    uvec3 high = uvec3(to_ordered(-kHuge));
    [[unroll]] for (int axis = 0; axis < 3 && !is_broken; ++axis) {
        low[axis] = to_ordered(reach.low[axis]);
        high[axis] = to_ordered(reach.high[axis]);
    }
    instances[index].low = changes ? min(low, instance.low) : low;
    instances[index].high = changes ? max(high, instance.high) : high;
    instances[index].stretch_bits =
        floatBitsToUint(instance.placed_stretch * (is_broken ? 1 : sqrt(reach.squared_stretch)));
    instances[index].pose = instance.pose;
    instances[index].pose_stride = instance.pose_stride;
    instances[index].flags = (instance.flags & ~kInstanceBroken) | (is_broken ? kInstanceBroken : 0);
    instances[index].sway = sway;
    instances[index].cached_sway = min(sway, instance.sway);
    if (changes) instances[index].changed_in_frame = params.frame;
    return rests;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uint index = group_index() * kPosedInstances + thread / kJointThreads;
    Instance instance = instances[min(index, params.instance_count - 1)];
    const bool takes_part = index < params.instance_count && is_skinned(instance);
    const uint joints = takes_part ? MeshAt(instance.mesh).header.joint_count : 0;
    instance.pose = params.matrices + uint64_t(instance.first_joint) * params.stride;
    instance.pose_stride = params.stride;
    SkinAt skin = SkinAt(instance.own_memory);

    Reach reach = Reach(vec3(kHuge), 0, vec3(-kHuge), 0, 0);
    const bool is_new = instance.changed_in_frame == params.frame;
    for (uint joint = thread % kJointThreads; joint < joints; joint += kJointThreads) {
        const Box box = load_joint_box(instance, joint);
        const mat3x4 matrix = load_joint(instance, joint);
        if (!is_empty(box)) reach = add_joint(reach, box, matrix, is_new ? matrix : skin.still_joints[joint]);
    }
    reaches[thread] = reach;
    barrier();
    if (takes_part && thread % kJointThreads == 0) {
        for (uint other = 1; other < kJointThreads; ++other) reach = joined(reach, reaches[thread + other]);
        comes_to_rest[thread / kJointThreads] = update(instance, reach, is_new);
    }
    barrier();
    // One that the CPU has made dynamic is new again before it is cached.
    if (!takes_part || !comes_to_rest[thread / kJointThreads] || (instance.flags & kInstanceDynamic) != 0) return;
    for (uint joint = thread % kJointThreads; joint < joints; joint += kJointThreads)
        skin.still_joints[joint] = load_joint(instance, joint);
}
