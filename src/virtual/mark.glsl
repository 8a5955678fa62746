// Requests the pages under receivers. A thread gathers its points into runs that land close together, and marks one
// rectangle for each; on most surfaces a whole block of pixels is one run.
#ifndef GNOMON_VIRTUAL_MARK_GLSL
#define GNOMON_VIRTUAL_MARK_GLSL

#include "virtual/cache.glsl"

#include "virtual/levels.glsl"

const float kWidestRun = 2 * kCellTexels;

struct Run {
    uint view;
    uint wishes; // 0: the run is empty
    vec2 low;
    vec2 high;
};

const Run kNoRun = Run(~0u, 0, vec2(0), vec2(0));

// How a light's receivers are marked.
struct Marking {
    uint kind;
    float reach;
    bool soft; // widen_requests will ask for the pages above
};

Marking marking_of(uint kind, uint light, float least_reach) {
    const bool soft = lights[light].size > 0;
    return Marking(kind, max(soft ? kSoftReach : kHardReach, least_reach), soft);
}

bool is_last_level(uint view) {
    return view % kClipmapViews == (frame.clipmaps[view / kClipmapViews].finest_level + kLevels - 1) % kLevels;
}

uint next_level(uint view) {
    return view_of_level(view / kClipmapViews, view % kClipmapViews + 1);
}

// Hands wishes that are new to the pages above, as far as degrading can climb.
void wish_upward(uint kind, uint view, ivec2 page, uint bits) {
    if (kind == kLocalKind) {
        for (; bits != 0 && view % kFaceViews < kBaseMip; ++view, page >>= 1)
            bits = add_wish(claim_slot(kind, view, page), bits) << 4;
        return;
    }
    ivec2 place = views[view].first_page + page;
    while (bits != 0) {
        // Nothing is above the last level, so it keeps its receivers at every later step.
        if (is_last_level(view)) bits |= -bits;
        bits = add_wish(clipmap_slot(view, page), bits) << 4;
        if (is_last_level(view)) return;
        // Places wrap at 2^32, so only the low bits of a halved one hold; the windows nest, so they are enough.
        view = next_level(view);
        place >>= 1;
        page = place - views[view].first_page & kViewPages - 1;
    }
}

void mark_page(uint kind, uint view, ivec2 page, uvec2 cells, uint bits, bool upward) {
    const uint slot = claim_slot(kind, view, page);
    if (slot == kNoSlot) return;
    // Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
    const uvec2 new_cells = cells & ~receivers[slot];
    const uint new_wishes = bits & ~wishes[slot];
    if (new_cells.x != 0) atomicOr(receivers[slot].x, new_cells.x);
    if (new_cells.y != 0) atomicOr(receivers[slot].y, new_cells.y);
    if (new_wishes != 0 && upward) wish_upward(kind, view, page, new_wishes);
    if (new_wishes != 0 && !upward) add_wish(slot, new_wishes);
}

Rect within_view(uint kind, uint view, Rect texels) {
    return intersect(texels,
                     Rect(ivec2(0), ivec2((kind == kLocalKind ? mip_texels(view % kFaceViews) : kViewTexels) - 1)));
}

void mark_texels(uint kind, uint view, Rect texels, uint bits, bool upward) {
    texels = within_view(kind, view, texels);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page))
        mark_page(kind, view, page, cells_under(texels, page), bits, upward);
}

Rect texels_of(Marking marking, Run run) {
    return Rect(ivec2(run.low - marking.reach), ivec2(run.high + marking.reach));
}

void mark(Marking marking, Run run) {
    if (run.wishes != 0) mark_texels(marking.kind, run.view, texels_of(marking, run), run.wishes, !marking.soft);
}

// Returns false, and leaves the run as it is, if the point is too far from it.
bool join(inout Run run, Run point) {
    if (point.wishes == 0) return true;
    const Run joined = Run(run.view, run.wishes | point.wishes, min(run.low, point.low), max(run.high, point.high));
    if (point.view != run.view || largest(joined.high - joined.low) > kWidestRun) return false;
    run = joined;
    return true;
}

// For a run of which only the two extremes were joined.
Run with_wishes_between(Run run) {
    run.wishes = (2u << findMSB(run.wishes)) - (1u << findLSB(run.wishes));
    return run;
}

Run run_at(uint view, uint size, vec2 texel) {
    return Run(view, 8u >> (size >> kStepShift & 3), texel, texel);
}

// `position` is in light space, and `pixel` is a pixel's size there.
Run in_clipmap(uint clipmap, uint light, vec3 position, float pixel) {
    vec2 texel;
    const uint size = granted_size(clipmap, position, pixel * lights[light].texel_scale, texel);
    if (size >> kLevelShift >= frame.clipmaps[clipmap].finest_level + kLevels) return kNoRun;
    return run_at(view_of_level(clipmap, size >> kLevelShift), size, texel);
}

Run in_local_light(uint camera_index, uint light, vec3 from_light, float pixel) {
    if (!reaches(light, from_light)) return kNoRun;
    const vec3 turned = in_light_axes(light, from_light);
    const uint face = face_toward(light, turned);
    const vec3 point = to_face(turned, face % kLightFaces);
    const uint size = local_size(camera_index, light, point.z, pixel);
    const uint mip = size >> kLevelShift;
    return mip < kBaseMip ? run_at(face * kFaceViews + mip, size, texel_of_tangent(light, mip, point.xy / point.z))
                          : kNoRun;
}

#endif
