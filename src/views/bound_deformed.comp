#version 460
// Soft shadows look for casters only as far as the highest. The CPU knows a deformed instance only in its rest pose, so
// this raises each sun's bound to where they are now. A thread takes an instance.
#define GNOMON_FRAME_ACCESS
#include "scene/instances.glsl"
#include "views/project.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    BoundDeformedParams params;
};

// In light space, through to_ordered(); 0 if the view does not show it.
uint top_of(Instance instance, View view) {
    if (!casts_in(view, instance)) return 0;
    const float depth = project(kOrthographic, view, instance, instance_box(instance)).high.z;
    return to_ordered((depth - view.eye.z) / view.texels_per_unit);
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.instance_count || !is_deformed(instances[index])) return;
    const uint row = gl_WorkGroupID.y;
    if (row < params.clipmap_count) {
        const uint top = top_of(instances[index], views[view_of_member(row, kClipmapViews - 1)]);
        if (top > frame.clipmaps[row].highest_caster) atomicMax(frame.clipmaps[row].highest_caster, top);
    } else {
        const uint set = row - params.clipmap_count;
        const uint top = top_of(instances[index], views[frame.cascade_sets[set].first_view]);
        if (top > frame.cascade_sets[set].highest_caster) atomicMax(frame.cascade_sets[set].highest_caster, top);
    }
}
