#version 460
// Grows the CPU's box round the casters by those that this frame's transforms place. A thread takes a link.
#define GNOMON_FRAME_ACCESS
#include "scene/links.glsl"
#include "views/caster_records.h"
#include "views/frame.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    BoundCastersParams params;
};

shared uint sides[6]; // as in CasterBox

void add_box(vec3 low, vec3 high) {
    if (low.x > high.x) return;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicMax(sides[axis], to_ordered(-low[axis]));
        atomicMax(sides[3 + axis], to_ordered(high[axis]));
    }
}

void add_link(Link link) {
    const Placed placed = place(link, load_transform(params.links, link));
    if (!placed.is_valid) return;
    mat3x4 rows = placed.rows;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        precise float offset = (rows[axis].w - cameras[params.camera].eye_high[axis]) +
                               (placed.translation_low[axis] - cameras[params.camera].eye_low[axis]);
        rows[axis].w = offset;
    }
    vec3 low = vec3(kHuge);
    vec3 high = vec3(-kHuge);
    add_moved_box(box_between(link.low, link.high), rows, low, high);
    // So that the squares of its distances are floats.
    const float furthest = 1e18;
    if (is_finite(high - low)) add_box(clamp(low, -furthest, furthest), clamp(high, -furthest, furthest));
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    const uint index = gl_GlobalInvocationID.x;
    if (thread < 6) sides[thread] = 0;
    barrier();
    if (index == 0) add_box(params.low, params.high);
    if (has_link(params.links, index)) add_link(LinkSlotsAt(params.links.table).at[index].link);
    barrier();
    if (thread >= 3) return;
    atomicMax(cameras[params.camera].casters.negated_low[thread], sides[thread]);
    atomicMax(cameras[params.camera].casters.high[thread], sides[3 + thread]);
}
