#version 460
// Takes the request of each marked page to the levels above it, a thread for each. A resolution bias could move its
// receivers there; and a soft shadow's rays read there as they rise, and round about.
#include "virtual/mark.glsl"

#include "virtual/ancestors.glsl"

layout(local_size_x = kPageThreads) in;

// `depths` are 0 for a hard light. For a lamp, the second is as in kNearestArray.
void request_texels(ViewType type, uint view, Rect texels, bool are_read, uint request, uvec2 depths) {
    texels = within_view(type, view, texels);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint slot = claim_slot(type.storage, view, page);
        if (slot == kNoSlot) continue;
        const uint new_bits = mark_cells(slot, are_read ? cells_under(texels, page) : kNoCells, request);
        if (type == kClipmapView && are_read) add_depths(address_of(view, page), depths);
        if (type == kFaceView && depths.y != 0) add_nearest(kNearestArray, slot, depths.y);
        if (new_bits != 0) add_request(slot, new_bits, kByPropagating);
    }
}

// Nothing is above the last level, so it keeps its receivers at every higher bias.
uint as_requested_of(uint view, uint request) {
    return is_last_level(view) ? request | -request : request;
}

void propagate_in_clipmap(uint slot, uint view, ivec2 page, uint up) {
    if (is_coarse_view(view)) return;
    const bool soft = is_sliced(slot);
    const uint own = requests[slot] & low_bits(kBiasesPerLevel);
    const uvec2 depths = soft ? own_depths[address_of(view, page)] : uvec2(0);
    if (up == 1 && soft) add_depths(address_of(view, page), depths);
    if (up == 1 && is_last_level(view)) add_request(slot, as_requested_of(view, own), kByPropagating);
    if (!has_level_above(view, up)) return;

    const uint above = view_above(view, up);
    // No bias takes receivers further than a request has bits for, but their rays go on.
    const uint beyond = soft && is_read_by_rays(above, unpack_depths(depths).x) ? 1u << 31 : 0;
    const uint request = up * kBiasesPerLevel < 32 ? own << (up * kBiasesPerLevel) : beyond;
    if (request == 0) return;
    const Rect texels = texels_above(view, page, up, soft ? soft_reach(kDensePages) : 0);
    request_texels(kClipmapView, above, texels, soft, as_requested_of(above, request), depths);
}

// Rays that pass close by a lamp may be in any of its faces, but for the one behind a rectangle.
void request_last_mips(uint light, uint request) {
    [[dont_unroll]] for (uint side = 0; side < lights[light].faces; ++side) {
        const uint view = view_of_mip(face_of_side(light, side), kLastMip);
        if (side != kBackSide || lights[light].shape != kRectangle)
            request_texels(kFaceView, view, square_rect(kPageTexels), true, request, uvec2(0));
    }
}

void propagate_in_face(uint slot, uint view, ivec2 page, uint up) {
    const uint light = light_of_face(face_of_view(view));
    const uint mip = mip_of_view(view) + up;
    if (mip > kLastMip) return;
    // A lamp's rays read a page at every bias up to the one that takes their receivers past it.
    const uint moved = own_request(slot) << (up * kBiasesPerLevel);
    const uint request = is_soft(light) ? bits_between(0, findMSB(moved)) : moved;
    if (is_soft(light) && mip == kLastMip) {
        request_last_mips(light, request);
        return;
    }
    // The cells hold the filter's reach already, but in their own texels.
    const Rect own = shifted(own_texels(slot), page * kPageTexels);
    const int reach = int(ceil(filter_reach(kFaceView, is_soft(light)) * (1 - 1.0 / (1 << up))));
    const Rect texels = Rect((own.low >> up) - reach, (own.high >> up) + reach);
    if (is_soft(light)) {
        request_texels(kFaceView, view + up, texels, true, request, uvec2(0, face_receivers[kOwnNearestArray][slot]));
    } else {
        // PCF can do without the next page, but not with one that lacks its cells.
        request_texels(kFaceView, view + up, texels, true, 0, uvec2(0));
        request_texels(kFaceView, view + up, Rect(own.low >> up, own.low >> up), false, request, uvec2(0));
    }
}

void main() {
    const uint thread = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (thread / kLevelThreads >= counters.marked.count) return;
    const uint slot = requested_slots[thread / kLevelThreads];
    const uint address = address_of_slot(slot);
    if (type_of_slot(slot) == kClipmapView) {
        propagate_in_clipmap(slot, view_of_address(address), page_of_address(address), 1 + thread % kLevelThreads);
    } else {
        propagate_in_face(slot, view_of_address(address), page_of_address(address), thread % kLevelThreads);
    }
}
