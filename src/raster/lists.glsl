// A round's lists of work, which may overflow.
#ifndef GNOMON_RASTER_LISTS_GLSL
#define GNOMON_RASTER_LISTS_GLSL

#include "raster/queues.glsl"
#include "raster/round.glsl"

const uint kOverflowSlices = 16; // workgroups that share a page in draw_overflow

uint dirty_page_count() {
    if (kKind == kCascadeKind) return params.family_count * pages_across(params.side) * pages_across(params.side);
    return work.queues[queue_of(kKind, kDirtyPageQueue)].count;
}

uint dirty_page(uint index) {
    if (kKind != kCascadeKind) return dirty_pages[first_dirty_page(kKind) + index];
    const uint across = pages_across(params.side);
    return address_of(params.first_family + index / (across * across), ivec2(index % across, index / across % across));
}

// Reserves `count` entries and returns the first. The caller writes only those under `capacity`. If any are left over,
// draw_overflow redraws the round's pages.
uint reserve(uint queue, uint count, uint per_group, uint capacity) {
    const uint index = queue_of(kKind, queue);
    const uint first = atomicAdd(work.queues[index].count, count);
    const uint end = min(first + count, capacity);
    if (queue == kHardwareQueue) {
        work.queues[queue_of(kKind, kHardwareDraw)].groups_x = per_group;
        atomicMax(work.queues[queue_of(kKind, kHardwareDraw)].groups_y, end);
    } else {
        launch_more(index, first, end, per_group);
    }
    if (first + count > capacity) {
        atomicAdd(work.overflows, first + count - max(first, capacity));
        launch_more(queue_of(kKind, kOverflowQueue), 0, dirty_page_count() * kOverflowSlices, 1);
    }
    return first;
}

uint list_length(uint queue, uint capacity) {
    return min(work.queues[queue_of(kKind, queue)].count, capacity);
}

void count_triangles(uint count) {
    if (atomicAdd(work.triangles.x, count) > ~count) atomicAdd(work.triangles.y, 1);
}

#endif
