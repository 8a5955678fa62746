#version 460
// Enters every pool page that still holds good depths in the page table, and empties the rest. The table is rebuilt
// from the pool in each frame, so a window can move freely, and no entry can outlive its page or share one.
#include "virtual/cache.glsl"

layout(local_size_x = kPageThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= params.pool_pages) return;
    const PoolPage page = pool_pages[index];
    if (page.epoch == 0) return;

    if (params.forget_all == 0 && page.view < params.view_count) {
        const View view = views[page.view];
        const ivec2 place = page.address - view.first_page;
        // A page keeps the depth origin that it was drawn with, until that is too far off for a float.
        const int steps = page.depth_origin - view.depth_origin;
        if (page.epoch == view.epoch && page.scale == view.camera.w && in_window(place) &&
            uint(steps + kMostOriginSteps) <= 2 * kMostOriginSteps) {
            const uint slot = slot_of(page.view, place);
            if (!has_stamp(kStaleStamp, slot)) {
                page_table[slot] = cached_entry(index + 1, steps);
                pool_pages[index].slot = slot;
                return;
            }
        }
    }
    pool_pages[index].epoch = 0;
}
