#version 460
// Soft shadows read coarser levels as their rays leave the receiver. For each page that was marked for a light with a
// size, this requests what lies round it in each of those, and in the ones that degrading could move it to.
#include "virtual/mark.glsl"

layout(local_size_x = kPageThreads) in;

// Of a page `levels` above its receivers: they need it at every step up to the one that takes them past it.
uint wishes_up_to(uint levels) {
    return levels >= 7 ? ~0u : (16u << 4 * levels) - 1;
}

Rect widened(vec2 low, float side) {
    return Rect(ivec2(floor(low - kSoftReach)), ivec2(low + side + kSoftReach));
}

void widen_in_clipmap(uint view, ivec2 page) {
    const ClipmapState clipmap = frame.clipmaps[view / kClipmapViews];
    if (view % kClipmapViews >= kLevels || lights[clipmap.light].size == 0) return;
    const uint level =
        clipmap.finest_level + (view % kClipmapViews + kLevels - clipmap.finest_level % kLevels) % kLevels;
    vec2 low = page * kPageTexels;
    float side = kPageTexels;
    if (is_last_level(view)) add_wish(clipmap_slot(view, page), ~0u);
    for (uint up = 1; !is_last_level(view); ++up) {
        const uint above = next_level(view);
        low = 0.5 * (low + (views[view].first_page - 2 * views[above].first_page) * kPageTexels);
        side *= 0.5;
        view = above;
        // Above what soft shadows read, a page is wanted only once degrading reaches it.
        const uint unneeded = level + up <= clipmap.soft_level ? 0 : wishes_up_to(up - 1);
        const uint bits = (is_last_level(view) ? ~0u : wishes_up_to(up)) & ~unneeded;
        if (bits != 0) mark_texels(kClipmapKind, view, widened(low, side), bits, false);
    }
}

// The next face gets the same rectangle round where each corner that is past this one's edge lands.
void widen_across_edges(uint view, Rect texels, uint bits) {
    const uint mip = view % kFaceViews;
    const uint face = view / kFaceViews;
    const uint light = face / kLightFaces;
    for (int corner = 0; corner < 4; ++corner) {
        const vec2 texel = mix(texels.low, texels.high + 1, bvec2(corner & 1, corner & 2));
        const vec3 direction =
            from_face(vec3((texel - mip_texels(mip) / 2) / mip_focal(light, mip), 1), face % kLightFaces);
        const uint other = face_toward(light, direction);
        if (other == face) continue;
        const vec3 point = to_face(direction, other % kLightFaces);
        const ivec2 landing = ivec2(texel_of_tangent(light, mip, point.xy / point.z));
        const ivec2 reach = size_of(texels) / 2 + int(kSoftReach);
        mark_texels(kLocalKind, other * kFaceViews + mip, Rect(landing - reach, landing + reach), bits, false);
    }
}

void widen_in_face(uint view, ivec2 page) {
    if (lights[view / kFaceViews / kLightFaces].size == 0) return;
    for (uint up = 0; view % kFaceViews + up < kBaseMip; ++up) {
        const Rect texels = widened(page * (kPageTexels >> up), kPageTexels >> up);
        if (up > 0) mark_texels(kLocalKind, view + up, texels, wishes_up_to(up), false);
        widen_across_edges(view + up, texels, wishes_up_to(up));
    }
}

void main() {
    const uint index = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (index >= work.queues[kMarkedQueue].count) return;
    const uint address = address_at(requests[index]);
    if (kind_of(requests[index]) == kClipmapKind) {
        widen_in_clipmap(view_of(address), page_of(address));
    } else {
        widen_in_face(view_of(address), page_of(address));
    }
}
