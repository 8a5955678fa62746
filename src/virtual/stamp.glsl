// Stamps the pages under a caster. Stamps cover a view's whole window, so they also reach cached pages that no camera
// requests at the time.
#ifndef GNOMON_VIRTUAL_STAMP_GLSL
#define GNOMON_VIRTUAL_STAMP_GLSL

#include "virtual/cache.glsl"

#include "raster/project.glsl"

layout(local_size_x = kCullThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

// The bits from `first` to `last`, which may lie outside the word.
uint bits_between(int first, int last) {
    return ~0u << max(first, 0) & ~0u >> max(31 - last, 0);
}

void stamp_clipmap(uint view_index, Instance instance, uint stamp) {
    const View view = views[view_index];
    const Rect texels = instance_footprint(kClipmapKind, view, instance);
    if ((view.flags & kViewUncached) != 0 || is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (int first = pages.low.x & ~31; first <= pages.high.x; first += 32) {
        for (int y = pages.low.y; y <= pages.high.y; ++y) {
            atomicOr(stamps[stamp_word(stamp, view_index, ivec2(first, y))],
                     bits_between(pages.low.x - first, pages.high.x - first));
        }
    }
}

void stamp_face(uint face, Instance instance, uint stamp) {
    if (lights[face / kLightFaces].kind != kLocalLight) return;
    const View view = local_view(face * kFaceViews);
    if ((view.flags & kViewUncached) != 0 || !touches_window(kLocalKind, view, instance)) return;
    const vec4 outline = outline_of(kLocalKind, view, extent_in(kLocalKind, view, instance, instance_box(instance)));
    const ivec4 squares =
        ivec4(clamp(outline + vec4(-1, -1, 1, 1), 0, kViewTexels - 1)) / (kViewTexels / kFaceStampSide);
    for (int y = squares.y; y <= squares.w; ++y) {
        atomicOr(faces[face].stamps[stamp * kFaceStampSide + y], bits_between(squares.x, squares.z));
    }
}

// Rows of workgroups share out the clipmaps' views and the local lights' faces.
void stamp_under(Instance instance, uint stamp) {
    for (uint i = gl_WorkGroupID.y; i < params.view_count + params.face_count; i += gl_NumWorkGroups.y) {
        if (i < params.view_count) {
            stamp_clipmap(i, instance, stamp);
        } else {
            stamp_face(i - params.view_count, instance, stamp);
        }
    }
}

#endif
