#version 460
// Enters every pool page that still holds good depths in the page table, and empties the rest. The table is rebuilt
// from the pool in each frame, so a window can move freely, and no entry can outlive its page or share one.
#include "virtual/cache.glsl"
#include "virtual/lower_floors.glsl"

layout(local_size_x = kPageThreads) in;

// kNoSlot if the page is out of date. A page keeps the depth origin that it was drawn with, until that is too far off
// for a float.
uint find_slot(PoolPage page, out int origin_steps) {
    const bool hashed = (page.view & kHashedViewBit) != 0;
    const ViewType type = hashed ? kFaceView : kClipmapView;
    const uint view_index = page.view & ~kHashedViewBit;
    const bool view_exists = view_index < (hashed ? params.face_count * kFaceViews : params.view_count);
    if (params.forget_all != 0 || !view_exists) return kNoSlot;
    const uint clipmap = view_index / kClipmapViews;
    if (!hashed && has_bit(params.reassigned_clipmaps[clipmap / 32], clipmap % 32)) return kNoSlot;

    const View view = load_view(type.projection, view_index);
    const ivec2 place = page.place - view.first_page;
    origin_steps = page.depth_origin - view.depth_origin;
    const bool same_view = page.epoch == view.epoch && page.texels_per_unit == view.texels_per_unit;
    const bool in_reach = in_window(place) && origin_steps >= -kMostOriginSteps && origin_steps <= kMostOriginSteps;
    if (!same_view || !in_reach || is_uncached(view) || is_invalidated(type.storage, view_index, place)) return kNoSlot;
    return claim_slot(type.storage, view_index, place);
}

void enter_page(uint index) {
    if (index >= params.pool_pages || pool_pages[index].epoch == 0) return;
    int origin_steps;
    const uint slot = find_slot(pool_pages[index], origin_steps);
    if (slot == kNoSlot) {
        pool_pages[index].epoch = 0;
        return;
    }
    page_table[slot] = cached_entry(index + 1, origin_steps);
    pool_pages[index].slot = slot;
}

// The second row of workgroups, if there is one, does another small job that would otherwise need a pass of its own.
void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (gl_WorkGroupID.y == 0) {
        if (index == 0) counters.last_resolution_bias = cache.resolution_bias;
        enter_page(index);
        return;
    }
    for (uint i = index; i < counters.requests.count; i += gl_NumWorkGroups.x * kPageThreads) {
        if (is_sliced(requested_slots[i])) lower_floors_above(requested_slots[i]);
    }
}
