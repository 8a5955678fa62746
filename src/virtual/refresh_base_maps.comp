#version 460
// Hands the base maps that are out of date to the rasteriser: a thread for each face. They have one layer, so a face
// with dynamic casters is drawn in this frame and again in the next.
#include "virtual/cache.glsl"

#include "raster/dirty_pages.glsl"

layout(local_size_x = kPageThreads) in;

// For each face, the epoch of what its base map holds; 0 if that will not last.
layout(set = kWorkSet, binding = kBaseEpochsBinding, std430) buffer BaseEpochs {
    uint base_epochs[];
};

void main() {
    const uint face = gl_GlobalInvocationID.x;
    if (face >= params.face_count || lights[light_of_face(face)].kind != kLocalLight) return;
    const uint index = view_of_mip(face, kBaseMip);
    const View view = face_view(index);
    const bool dynamic = has_dynamic_caster(kHashedPages, index, ivec2(0));
    const bool invalid =
        params.forget_all != 0 || base_epochs[face] != view.epoch || is_invalidated(kHashedPages, index, ivec2(0));
    if (view.epoch != 0 && (invalid || dynamic)) mark_dirty(kHashedPages, address_of(index, ivec2(0)), 0, kBaseMapCells);
    base_epochs[face] = dynamic || is_uncached(view) ? 0 : view.epoch;
}
