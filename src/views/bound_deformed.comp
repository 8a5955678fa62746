#version 460
// Soft shadows look for casters only as far as the highest. The CPU knows a deformed or skinned instance only in its
// rest pose, so this raises each sun's bound to where they are now. A thread takes an instance.
#define GNOMON_FRAME_ACCESS
#include "scene/instances.glsl"
#include "views/project.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    BoundDeformedParams params;
};

const vec3 kTowardSun = vec3(0, 0, 1);

// How far it reaches along a direction of light space, through to_ordered(); 0 if the view does not show it.
uint top_of(Instance instance, View view, vec3 direction) {
    if (!casts_in(view, instance)) return 0;
    const Box box = instance_box(instance);
    const ViewPoint centre = project(kOrthographic, view, instance, box.centre);
    const float reach =
        1.0001 * dot(abs(direction * view_from_object(view, instance)), box.half_size) + 8 * centre.rounding;
    return to_ordered((dot(direction, centre.position + vec3(view.window, 0) - view.eye.xyz) + reach) /
                      view.texels_per_unit);
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.instance_count || !is_posed(instances[index])) return;
    const uint row = gl_WorkGroupID.y;
    if (row < params.clipmap_count) {
        const View view = views[view_of_member(row, kClipmapViews - 1)];
        const uint top = top_of(instances[index], view, kTowardSun);
        const uint outermost = top_of(instances[index], view, frame.clipmaps[row].outward.xyz);
        if (outermost > frame.clipmaps[row].outermost_caster)
            atomicMax(frame.clipmaps[row].outermost_caster, outermost);
        if (top > frame.clipmaps[row].highest_caster) atomicMax(frame.clipmaps[row].highest_caster, top);
    } else {
        const uint set = row - params.clipmap_count;
        const uint top = top_of(instances[index], views[frame.cascade_sets[set].first_view], kTowardSun);
        if (top > frame.cascade_sets[set].highest_caster) atomicMax(frame.cascade_sets[set].highest_caster, top);
    }
}
