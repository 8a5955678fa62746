#version 460
// Hands the base maps that are out of date to the rasteriser, and finds which of their faces see no caster at all, and
// so need no pages. A workgroup takes a light. Base maps have one layer, so a face with dynamic casters is drawn in
// this frame and again in the next.
#define GNOMON_FRAME_ACCESS
#include "virtual/cache.glsl"

#include "raster/dirty_pages.glsl"
#include "scene/instances.glsl"
#include "views/project.glsl"

const uint kThreads = 128;
layout(local_size_x = kThreads) in;

layout(set = kWorkSet, binding = kBaseMapStatesBinding, std430) buffer BaseMapStates {
    BaseMapState base_map_states[]; // by face
};

// A bit for each of the light's sides.
shared uint stale_sides;
shared uint busy_sides;

void check_face(uint face) {
    const uint index = view_of_mip(face, kBaseMip);
    const View view = face_view(index);
    const bool dynamic = has_dynamic_caster(kHashedPages, index, ivec2(0));
    const bool invalid = params.forget_all != 0 || base_map_states[face].epoch != view.epoch ||
                         is_invalidated(kHashedPages, index, ivec2(0));
    if (view.epoch != 0 && (invalid || dynamic)) {
        mark_dirty(kHashedPages, address_of(index, ivec2(0)), 0, kBaseMapCells);
        atomicOr(stale_sides, 1u << side_of_face(face));
    } else if (base_map_states[face].has_casters != 0) {
        atomicOr(busy_sides, 1u << side_of_face(face));
    }
    base_map_states[face].epoch = dynamic || is_uncached(view) ? 0 : view.epoch;
}

void find_casters(uint light) {
    for (uint i = gl_LocalInvocationIndex; i < params.instance_count; i += kThreads) {
        uint sides = stale_sides & ~atomicOr(busy_sides, 0);
        if (sides == 0) break;
        const Instance instance = instances[i];
        if (!is_in_range(face_view(view_of_mip(face_of_side(light, 0), 0)), instance)) continue;
        for (; sides != 0; sides = without_lowest_bit(sides)) {
            if (touches_window(kPerspective, face_view(view_of_mip(face_of_side(light, findLSB(sides)), 0)), instance))
                atomicOr(busy_sides, lowest_bit(sides));
        }
    }
}

void main() {
    const uint light = gl_WorkGroupID.x;
    const uint thread = gl_LocalInvocationIndex;
    if (lights[light].kind != kLocalLight) return;
    if (thread == 0) stale_sides = busy_sides = 0;
    barrier();
    if (thread < kLightFaces) check_face(face_of_side(light, thread));
    barrier();
    find_casters(light);
    barrier();
    if (thread < kLightFaces)
        base_map_states[face_of_side(light, thread)].has_casters = uint(has_bit(busy_sides, thread));
    if (thread == 0) lights[light].busy_sides = busy_sides;
}
