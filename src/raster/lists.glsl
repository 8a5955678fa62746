// A round's lists of work, which may overflow.
#ifndef GNOMON_RASTER_LISTS_GLSL
#define GNOMON_RASTER_LISTS_GLSL

#include "raster/queues.glsl"
#include "raster/round.glsl"

const uint kOverflowSlices = 16; // workgroups that share a page in draw_overflow

uint own_queue(uint queue) {
    return queue_of(kKind, queue) + (queue >= kClusterQueue && params.phase == kSecondPhase ? kPhaseQueues : 0);
}

uint dirty_page_count() {
    if (kKind == kCascadeKind) return params.family_count * pages_across(params.side) * pages_across(params.side);
    return work.queues[own_queue(kDirtyPageQueue)].count / kPageTiles;
}

uint dirty_page(uint index) {
    if (kKind != kCascadeKind) return dirty_pages[first_dirty_page(kKind) + index];
    const uint across = pages_across(params.side);
    return address_of(params.first_family + index / (across * across), ivec2(index % across, index / across % across));
}

// Reserves `count` entries and returns the first. The caller writes only those under `capacity`. If any are left over,
// draw_overflow redraws the round's pages.
uint reserve(uint queue, uint count, uint per_group, uint capacity) {
    const uint index = own_queue(queue);
    const uint first = atomicAdd(work.queues[index].count, count);
    const uint end = min(first + count, capacity);
    if (queue == kHardwareQueue) {
        work.queues[own_queue(kHardwareDraw)].groups_x = per_group;
        atomicMax(work.queues[own_queue(kHardwareDraw)].groups_y, end);
    } else if (queue != kPatchQueue) {
        launch_more(index, first, end, per_group);
    }
    if (first + count > capacity) {
        atomicAdd(work.overflows, first + count - max(first, capacity));
        launch_more(own_queue(kOverflowQueue), 0, dirty_page_count() * kOverflowSlices, 1);
    }
    return first;
}

uint list_length(uint queue, uint capacity) {
    return min(work.queues[own_queue(queue)].count, capacity);
}

void count_triangles(uint count) {
    if (atomicAdd(work.triangles.x, count) > ~count) atomicAdd(work.triangles.y, 1);
}

#endif
