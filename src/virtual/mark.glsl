// Marking: requests the pages under receivers, and sets the cells of their receiver masks.
#ifndef GNOMON_VIRTUAL_MARK_GLSL
#define GNOMON_VIRTUAL_MARK_GLSL

#include "virtual/requests.glsl"

#include "virtual/select_level.glsl"

// Receivers that land close together in one view. On most surfaces a whole block of pixels is one.
struct Mark {
    uint view;
    uint request; // 0: there are none
    vec2 low;     // in texels
    vec2 high;
};

const Mark kNoMark = Mark(~0u, 0, vec2(0), vec2(0));
const float kWidestMark = 2 * kCellTexels;

// How a light's receivers are marked.
struct Marker {
    ViewType type;
    float reach; // of its filter, in texels
    bool soft;   // dilate_requests will ask for the pages above
};

Marker marker_of(ViewType type, uint light, float least_reach) {
    return Marker(type, max(is_soft(light) ? kSoftReach : kPcfReach, least_reach), is_soft(light));
}

// These two hand the bits that are new to the pages above, as far as a resolution bias can climb.
void request_up_face(uint view, ivec2 page, uint bits) {
    for (; bits != 0 && mip_of_view(view) < kBaseMip; ++view, page >>= 1)
        bits = request_from_above(add_request(claim_slot(kHashedPages, view, page), bits));
}

uint with_all_higher_bits(uint bits) {
    return bits | -bits;
}

void request_up_clipmap(uint view, ivec2 page, uint bits) {
    ivec2 place = views[view].first_page + page;
    while (bits != 0) {
        // Nothing is above the last level, so it keeps its receivers at every higher bias.
        if (is_last_level(view)) bits = with_all_higher_bits(bits);
        bits = request_from_above(add_request(dense_slot(view, page), bits));
        if (is_last_level(view)) return;
        // Places wrap at 2^32, so only the low bits of a halved one hold; the windows nest, so they are enough.
        view = next_coarser_view(view);
        place >>= 1;
        page = (place - views[view].first_page) & (kViewPages - 1);
    }
}

void mark_page(ViewType type, uint view, ivec2 page, uvec2 cells, uint request, bool upward) {
    const uint slot = claim_slot(type.storage, view, page);
    if (slot == kNoSlot) return;
    // Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
    const uvec2 new_cells = cells & ~receiver_masks[slot];
    const uint new_bits = request & ~requests[slot];
    if (new_cells.x != 0) atomicOr(receiver_masks[slot].x, new_cells.x);
    if (new_cells.y != 0) atomicOr(receiver_masks[slot].y, new_cells.y);
    if (new_bits == 0) return;
    if (!upward) {
        add_request(slot, new_bits);
    } else if (type == kFaceView) {
        request_up_face(view, page, new_bits);
    } else {
        request_up_clipmap(view, page, new_bits);
    }
}

Rect within_view(ViewType type, uint view, Rect texels) {
    return intersect(texels, square_rect(side_of_view(type, view)));
}

void mark_texels(ViewType type, uint view, Rect texels, uint request, bool upward) {
    texels = within_view(type, view, texels);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page))
        mark_page(type, view, page, cells_under(texels, page), request, upward);
}

Rect texels_read(Marker marker, Mark mark) {
    return Rect(ivec2(mark.low - marker.reach), ivec2(mark.high + marker.reach));
}

void make_mark(Marker marker, Mark mark) {
    if (mark.request != 0) mark_texels(marker.type, mark.view, texels_read(marker, mark), mark.request, !marker.soft);
}

Mark mark_at(uint view, uint log_size, vec2 texel) {
    return Mark(view, request_of_quarter(quarter_levels(log_size) % kBiasesPerLevel), texel, texel);
}

// `position` is in light space.
Mark mark_in_clipmap(uint clipmap, uint light, vec3 position, float pixel_size) {
    vec2 texel;
    const uint size = clipmap_log_size(clipmap, position, pixel_size * lights[light].texel_scale, texel);
    if (whole_levels(size) >= end_exponent(clipmap)) return kNoMark;
    return mark_at(view_of_exponent(clipmap, whole_levels(size)), size, texel);
}

Mark mark_in_local_light(uint camera, uint light, vec3 from_light, float pixel_size) {
    if (!reaches(light, from_light)) return kNoMark;
    vec3 point;
    const uint face = face_of_point(light, from_light, point);
    const uint size = face_log_size(camera, light, point.z, pixel_size);
    const uint mip = whole_levels(size);
    if (mip >= kBaseMip) return kNoMark;
    return mark_at(view_of_mip(face, mip), size, texel_of_tangent(light, mip, point.xy / point.z));
}

#endif
