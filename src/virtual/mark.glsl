// Marking: requests the pages under receivers, and sets the cells of their receiver masks.
#ifndef GNOMON_VIRTUAL_MARK_GLSL
#define GNOMON_VIRTUAL_MARK_GLSL

#include "virtual/slicing.glsl"

#include "virtual/select_level.glsl"

// Receivers that land close together in one view. On most surfaces a whole block of pixels is one.
struct Mark {
    uint view;
    uint request; // 0: there are none
    vec2 low;     // in texels
    vec2 high;
    vec2 depths; // the least and the greatest: of a sun's in light space, of a lamp's in its face
};

const Mark kNoMark = Mark(~0u, 0, vec2(0), vec2(0), vec2(0));

// How a light's receivers are marked.
struct Marker {
    ViewType type;
    bool soft;
    float margin; // in texels: points this near a marked one are served too
};

// Returns the bits of `request` that the slot does not have yet.
uint mark_cells(uint slot, uvec2 cells, uint request) {
    // Nearly always another thread has been here first, and a plain read is much cheaper than an atomic.
    const uvec2 new_cells = cells & ~receiver_masks[slot];
    const uint new_bits = request & ~requests[slot];
    if (new_cells.x != 0) atomicOr(receiver_masks[slot].x, new_cells.x);
    if (new_cells.y != 0) atomicOr(receiver_masks[slot].y, new_cells.y);
    return new_bits;
}

// The pages above are left to propagate_requests. `depths` are as pack_depths() gives them.
void mark_page(Marker marker, uint view, ivec2 page, uvec2 cells, uint request, uvec2 depths) {
    const uint slot = claim_slot(marker.type.storage, view, page);
    if (slot == kNoSlot) return;
    const uint new_bits = mark_cells(slot, cells, request);
    if (marker.type == kFaceView) {
        const uint own = pack_own_receivers(request, cells);
        if ((own & ~face_receivers[kOwnCellsArray][slot]) != 0) atomicOr(face_receivers[kOwnCellsArray][slot], own);
        if (marker.soft) add_nearest(kOwnNearestArray, slot, floatBitsToUint(unpack_depths(depths).y));
    } else if (marker.soft) {
        add_own_depths(address_of(view, page), depths);
    }
    if (new_bits != 0) add_request(slot, new_bits, kByMarking);
}

Rect within_view(ViewType type, uint view, Rect texels) {
    return intersect(texels, square_rect(side_of_view(type, view)));
}

float filter_reach(ViewType type, bool soft) {
    return soft ? soft_reach(type.storage) : kPcfReach;
}

Rect texels_read(Marker marker, Mark mark) {
    if (mark.request == 0) return kEmptyRect;
    const float reach = marker.margin + filter_reach(marker.type, marker.soft);
    return within_view(marker.type, mark.view, Rect(ivec2(mark.low - reach), ivec2(mark.high + reach)));
}

uvec2 depths_served(Marker marker, Mark mark) {
    if (!marker.soft || marker.margin == 0) return pack_depths(mark.depths);
    const float texel = marker.type == kFaceView ? mark.depths.y / face_view(mark.view).texels_per_unit
                                                 : 1 / views[mark.view].texels_per_unit;
    return pack_depths(mark.depths + vec2(-1, 1) * marker.margin * texel);
}

void make_mark(Marker marker, Mark mark) {
    const Rect texels = texels_read(marker, mark);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page))
        mark_page(marker, mark.view, page, cells_under(texels, page), mark.request, depths_served(marker, mark));
}

Mark mark_at(uint view, uint log_size, vec2 texel, float depth) {
    return Mark(view, request_of_quarter(quarter_levels(log_size) % kBiasesPerLevel), texel, texel, vec2(depth));
}

// `position` is in light space.
Mark mark_in_clipmap(uint clipmap, uint light, vec3 position, float pixel_size) {
    vec2 texel;
    const uint size = clipmap_log_size(clipmap, position, pixel_size * lights[light].texel_scale, texel);
    if (whole_levels(size) >= end_exponent(clipmap)) return kNoMark;
    return mark_at(view_of_exponent(clipmap, whole_levels(size)), size, texel, position.z);
}

Mark mark_in_local_light(uint camera, uint light, vec3 offset, float pixel_size) {
    if (!reaches(light, offset - offset_of_light(camera, light))) return kNoMark;
    light = zoom_at(camera, light, offset, pixel_size);
    vec3 point;
    const uint face = face_of_point(light, offset - offset_of_light(camera, light), point);
    const uint size = face_log_size(camera, light, point.z, pixel_size);
    const uint mip = whole_levels(size);
    if (mip >= kBaseMip) return kNoMark;
    return mark_at(view_of_mip(face, mip), size, texel_of_tangent(light, mip, point.xy / point.z), 1 / point.z);
}

// For a light of any kind. `margin` is as in Marker.
void mark_point(uint camera, uint light, vec3 offset, float pixel_size, float margin) {
    if (lights[light].kind == kVirtualSun) {
        make_mark(Marker(kClipmapView, is_soft(light), margin),
                  mark_in_clipmap(sun_map_of(camera, light), light, in_light_axes(light, offset), pixel_size));
    } else if (lights[light].kind == kLocalLight) {
        make_mark(Marker(kFaceView, is_soft(light), margin), mark_in_local_light(camera, light, offset, pixel_size));
    }
}

#endif
