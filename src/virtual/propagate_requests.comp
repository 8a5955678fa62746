#version 460
// Takes the request of each marked page to the levels above it, a thread for each. A resolution bias could move its
// receivers there; and a soft shadow's rays read there as they rise, and round about.
#include "virtual/mark.glsl"

#include "virtual/ancestors.glsl"

layout(local_size_x = kPageThreads) in;

// `depths` count only in a clipmap, and are 0 for a hard sun.
void request_texels(ViewType type, uint view, Rect texels, bool are_read, uint request, uvec2 depths) {
    texels = within_view(type, view, texels);
    if (is_empty(texels)) return;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint slot = claim_slot(type.storage, view, page);
        if (slot == kNoSlot) continue;
        const uint new_bits = mark_cells(slot, are_read ? cells_under(texels, page) : kNoCells, request);
        if (type == kClipmapView && are_read) add_depths(address_of(view, page), depths);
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

// The next face gets the same rectangle round where each corner that is past this one's edge lands.
void request_across_edges(uint view, Rect texels, uint request) {
    const uint mip = mip_of_view(view);
    const uint face = face_of_view(view);
    const uint light = light_of_face(face);
    for (int corner = 0; corner < 4; ++corner) {
        const vec2 texel = corner_of(Rect(texels.low, texels.high + 1), corner);
        const vec2 tangent = (texel - mip_texels(mip) / 2) / mip_focal(light, mip);
        const vec3 direction = from_face_axes(vec3(tangent, 1), side_of_face(face));
        const uint other = face_toward(light, direction);
        if (other == face) continue;
        const vec3 point = to_face_axes(direction, side_of_face(other));
        const ivec2 landing = ivec2(texel_of_tangent(light, mip, point.xy / point.z));
        const ivec2 reach = size_of(texels) / 2 + int(soft_reach(kHashedPages));
        request_texels(kFaceView, view_of_mip(other, mip), Rect(landing - reach, landing + reach), true, request,
                       uvec2(0));
    }
}

void propagate_in_face(uint view, ivec2 page, uint up) {
    if (!is_soft(light_of_face(face_of_view(view))) || mip_of_view(view) + up >= kBaseMip) return;
    // It is needed at every bias up to the one that takes the receivers past it.
    const uint request = bits_between(0, int((up + 1) * kBiasesPerLevel - 1));
    const int side = kPageTexels >> up;
    const int reach = int(soft_reach(kHashedPages));
    const Rect texels = Rect(page * side - reach, (page + 1) * side + reach);
    if (up > 0) request_texels(kFaceView, view + up, texels, true, request, uvec2(0));
    request_across_edges(view + up, texels, request);
}

void main() {
    const uint thread = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (thread / kLevelThreads >= counters.marked.count) return;
    const uint slot = requested_slots[thread / kLevelThreads];
    const uint address = address_of_slot(slot);
    if (type_of_slot(slot) == kClipmapView) {
        propagate_in_clipmap(slot, view_of_address(address), page_of_address(address), 1 + thread % kLevelThreads);
    } else {
        propagate_in_face(view_of_address(address), page_of_address(address), thread % kLevelThreads);
    }
}
