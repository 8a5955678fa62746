#version 460
// Soft shadows read coarser levels as their rays leave the receiver. For each page that was marked for a light with a
// size, this requests what lies round it in each of those, and in the ones that a resolution bias could move it to.
#include "virtual/mark.glsl"

layout(local_size_x = kPageThreads) in;

// Of a page `levels` above its receivers: they need it at every bias up to the one that takes them past it.
uint request_up_to(uint levels) {
    const uint bits = (levels + 1) * kBiasesPerLevel;
    return bits >= 32 ? ~0u : low_bits(bits);
}

Rect dilated(vec2 low, float side) {
    return Rect(ivec2(floor(low - kSoftReach)), ivec2(low + side + kSoftReach));
}

void dilate_in_clipmap(uint view, ivec2 page) {
    const Clipmap clipmap = frame.clipmaps[clipmap_of_view(view)];
    if (is_coarse_view(view) || !is_soft(clipmap.light)) return;
    const uint exponent = clipmap.finest_exponent + level_of_view(view);
    vec2 low = page * kPageTexels;
    float side = kPageTexels;
    if (is_last_level(view)) add_request(dense_slot(view, page), ~0u);
    for (uint up = 1; !is_last_level(view); ++up) {
        const uint above = next_coarser_view(view);
        low = 0.5 * (low + (views[view].first_page - 2 * views[above].first_page) * kPageTexels);
        side *= 0.5;
        view = above;
        // Above what soft shadows read, a page is needed only once a resolution bias reaches it.
        const uint unneeded = exponent + up <= clipmap.soft_exponent ? 0 : request_up_to(up - 1);
        const uint request = (is_last_level(view) ? ~0u : request_up_to(up)) & ~unneeded;
        if (request != 0) mark_texels(kClipmapView, view, dilated(low, side), request, false);
    }
}

// The next face gets the same rectangle round where each corner that is past this one's edge lands.
void dilate_across_edges(uint view, Rect texels, uint request) {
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
        const ivec2 reach = size_of(texels) / 2 + int(kSoftReach);
        mark_texels(kFaceView, view_of_mip(other, mip), Rect(landing - reach, landing + reach), request, false);
    }
}

void dilate_in_face(uint view, ivec2 page) {
    if (!is_soft(light_of_face(face_of_view(view)))) return;
    for (uint up = 0; mip_of_view(view) + up < kBaseMip; ++up) {
        const Rect texels = dilated(page * (kPageTexels >> up), kPageTexels >> up);
        if (up > 0) mark_texels(kFaceView, view + up, texels, request_up_to(up), false);
        dilate_across_edges(view + up, texels, request_up_to(up));
    }
}

void main() {
    uint slot;
    if (!take_requested_slot(counters.marked.count, slot)) return;
    const uint address = address_of_slot(slot);
    if (type_of_slot(slot) == kClipmapView) {
        dilate_in_clipmap(view_of_address(address), page_of_address(address));
    } else {
        dilate_in_face(view_of_address(address), page_of_address(address));
    }
}
