// A round's lists of work, which may overflow.
#ifndef GNOMON_RASTER_LISTS_GLSL
#define GNOMON_RASTER_LISTS_GLSL

#include "raster/round.glsl"
#include "raster/work.glsl"

uint own_queue(uint queue) {
    return queue_index(kStorage, queue, params.phase);
}

uint list_length(uint queue, uint capacity) {
    return min(work.queues[own_queue(queue)].count, capacity);
}

// Whether or not its list had room for them.
bool has_at_least(uint queue, uint entries) {
    return work.queues[own_queue(queue)].count >= entries;
}

uint dirty_page_count() {
    if (kStorage == kImageLayer) return params.view_groups * pages_per_layer(params.side);
    return work.queues[own_queue(kDirtyTileQueue)].count / kPageTiles;
}

// Returns its address.
uint dirty_page(uint index) {
    if (kStorage != kImageLayer) return dirty_lists.pages[first_dirty_page(kStorage) + index];
    const ivec2 page = place_in_block(index, ivec2(pages_across(params.side)));
    return address_of(params.first_view + index / pages_per_layer(params.side), page);
}

uint top_node_place(uint index) {
    return top_node_place(index, params.node_capacity);
}

uint split_job_place(uint index) {
    return top_node_place(kSplitJobEntries * index);
}

uint split_job_capacity() {
    return params.node_capacity / kSplitJobEntries;
}

// Reserves `count` entries and returns the first. The caller writes those under `capacity`, and spills the rest.
uint reserve(uint queue, uint count, uint per_group, uint capacity) {
    const uint index = own_queue(queue);
    const uint first = atomicAdd(work.queues[index].count, count);
    const uint end = min(first + count, capacity);
    if (queue == kHardwareQueue) {
        // The vertices of each instance, and the instances.
        work.queues[own_queue(kHardwareDraw)].groups_x = 3 * kClusterTriangles;
        atomicMax(work.queues[own_queue(kHardwareDraw)].groups_y, end);
    } else if (queue == kClusterQueue) {
        grow_shared_dispatch(index, first, end, busy_cluster_groups());
    } else if (queue == kFoliageQueue) {
        grow_shared_dispatch(index, first, end, busy_foliage_groups());
    } else if (queue != kPatchQueue) {
        grow_dispatch(index, first, end, per_group);
    }
    if (first + count > capacity) atomicAdd(work.overflows, first + count - max(first, capacity));
    return first;
}

// Whether this is a second phase that has found nothing more to draw.
bool phase_is_idle() {
    const bool has_work = has_at_least(kClusterQueue, 1) || has_at_least(kFoliageQueue, 1) ||
                          has_at_least(kHardwareQueue, 1) || has_at_least(kSpillQueue, 1);
    return params.phase == kSecondPhase && !has_work;
}

// For passes with a workgroup for each tile of each dirty page.
bool has_tile() {
    return group_index() / kPageTiles < dirty_page_count();
}

uint own_page() {
    return dirty_page(group_index() / kPageTiles);
}

// In its page.
ivec2 own_tile_corner() {
    return place_in_quad(group_index()) * kTileTexels;
}

bool is_first_tile() {
    return group_index() % kPageTiles == 0;
}

#endif
