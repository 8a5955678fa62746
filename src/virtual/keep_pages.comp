#version 460
// Enters every pool page that still holds good depths in the page table, and empties the rest. The table is rebuilt
// from the pool in each frame, so a window can move freely, and no entry can outlive its page or share one.
#include "virtual/cache.glsl"

layout(local_size_x = kPageThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

// kNoSlot if the page is out of date. A page keeps the depth origin that it was drawn with, until that is too far off
// for a float.
uint find_slot(PoolPage page, out int steps) {
    const uint kind = (page.view & kLocalViewBit) != 0 ? kLocalKind : kClipmapKind;
    const uint view_index = page.view & ~kLocalViewBit;
    if (params.forget_all != 0 ||
        view_index >= (kind == kLocalKind ? params.face_count * kFaceViews : params.view_count))
        return kNoSlot;
    const View view = load_view(kind, view_index);
    const ivec2 place = page.place - view.first_page;
    steps = page.depth_origin - view.depth_origin;
    const bool holds = page.epoch == view.epoch && page.scale == view.camera.w && in_window(place) &&
                       uint(steps + kMostOriginSteps) <= 2 * kMostOriginSteps && (view.flags & kViewUncached) == 0;
    return holds && !has_stamp(kStaleStamp, kind, view_index, place) ? claim_slot(kind, view_index, place) : kNoSlot;
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.pool_pages || pool_pages[index].epoch == 0) return;
    int steps;
    const uint slot = find_slot(pool_pages[index], steps);
    if (slot == kNoSlot) {
        pool_pages[index].epoch = 0;
        return;
    }
    page_table[slot] = cached_entry(index + 1, steps);
    pool_pages[index].slot = slot;
}
