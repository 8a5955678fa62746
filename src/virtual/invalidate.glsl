// Flags the pages under a caster, in every view that is cached.
#ifndef GNOMON_VIRTUAL_INVALIDATE_GLSL
#define GNOMON_VIRTUAL_INVALIDATE_GLSL

#include "scene/instances.glsl"
#include "views/project.glsl"
#include "virtual/invalidation.glsl"

layout(local_size_x = kInstanceThreads) in;
layout(push_constant) uniform Push {
    InvalidateParams params;
};

// Before this frame's changes.
bool was_cached(uint index) {
    return (instances[index].flags & (kInstanceCasts | kInstanceDynamic)) == kInstanceCasts;
}

// An instance is in each view's cached pages or its dynamic ones, by how far it sways there.
bool belongs_in(uint plane, uint projection, View view, Instance instance) {
    if (is_uncached(view)) return false;
    return plane == kDynamicPlane ? !can_be_cached(projection, view, instance, instance.sway)
                                  : can_be_cached(projection, view, instance, instance.cached_sway);
}

void flag_in_clipmap_view(uint plane, uint view_index, Instance instance) {
    const View view = views[view_index];
    if (!belongs_in(plane, kOrthographic, view, instance)) return;
    if (!casts_in(view, instance)) return;
    // The pose that is cached may be a little to the side of this one.
    const Outline outline = instance_outline(kOrthographic, view, instance);
    const float margin = is_skinned(instance) && plane == kInvalidPlane ? kLodTexels : 0;
    const Rect texels = texels_in(view, Outline(outline.low - margin, outline.high + margin));
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (int first = pages.low.x & ~31; first <= pages.high.x; first += 32) {
        const uint columns = bits_between(pages.low.x - first, pages.high.x - first);
        for (int y = pages.low.y; y <= pages.high.y; ++y)
            atomicOr(view_invalidations[view_index].words[word_of_page(plane, ivec2(first, y))], columns);
    }
}

int square_of(float texel) {
    return int(clamp(texel, 0, kViewTexels - 1)) / (kViewTexels / kFaceSquares);
}

void flag_in_face(uint plane, uint face, Instance instance) {
    if (lights[light_of_face(face)].kind != kLocalLight) return;
    const View view = face_view(view_of_mip(face, 0));
    if (!belongs_in(plane, kPerspective, view, instance) || !touches_window(kPerspective, view, instance)) return;
    const Outline outline = instance_outline(kPerspective, view, instance);
    const uint columns = bits_between(square_of(outline.low.x - 1), square_of(outline.high.x + 1));
    for (int y = square_of(outline.low.y - 1); y <= square_of(outline.high.y + 1); ++y)
        atomicOr(face_invalidations[face].rows[row_of_squares(plane, y)], columns);
}

// Rows of workgroups share out the clipmaps' views and the local lights' faces.
void flag_pages_under(uint plane, Instance instance) {
    for (uint i = gl_WorkGroupID.y; i < params.view_count + params.face_count; i += gl_NumWorkGroups.y) {
        if (i < params.view_count) {
            flag_in_clipmap_view(plane, i, instance);
        } else {
            flag_in_face(plane, i - params.view_count, instance);
        }
    }
}

#endif
