// A round's lists of work, which may overflow.
#ifndef GNOMON_RASTER_LISTS_GLSL
#define GNOMON_RASTER_LISTS_GLSL

#include "raster/round.glsl"
#include "raster/work.glsl"

const uint kOverflowSlices = 16; // workgroups that share a page in draw_overflow

uint own_queue(uint queue) {
    return queue_index(kStorage, queue, params.phase);
}

uint list_length(uint queue, uint capacity) {
    return min(work.queues[own_queue(queue)].count, capacity);
}

bool list_is_as_long_as(uint queue, uint length) {
    return list_length(queue, length) == length;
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

// Once the top nodes are culled, their room is used again for the jobs of split_triangles, which take two entries each.
uint split_job_place(uint index) {
    return top_node_place(2 * index);
}

uint split_job_capacity() {
    return params.node_capacity / 2;
}

// Reserves `count` entries and returns the first. The caller writes only those under `capacity`. If any are left over,
// draw_overflow redraws the round's pages.
uint reserve(uint queue, uint count, uint per_group, uint capacity) {
    const uint index = own_queue(queue);
    const uint first = atomicAdd(work.queues[index].count, count);
    const uint end = min(first + count, capacity);
    if (queue == kHardwareQueue) {
        // The vertices of each instance, and the instances.
        work.queues[own_queue(kHardwareDraw)].groups_x = 3 * kClusterTriangles;
        atomicMax(work.queues[own_queue(kHardwareDraw)].groups_y, end);
    } else if (queue != kPatchQueue) {
        grow_dispatch(index, first, end, per_group);
    }
    if (first + count > capacity) {
        atomicAdd(work.overflows, first + count - max(first, capacity));
        grow_dispatch(own_queue(kOverflowQueue), 0, dirty_page_count() * kOverflowSlices, 1);
    }
    return first;
}

// For a node that a later pass gives a thread to each child of.
uint reserve_node(uint queue) {
    return reserve(queue, 1, kCullThreads / kNodeChildren, params.node_capacity);
}

// Whether this is a second phase that has found nothing more to draw.
bool phase_is_idle() {
    const uint work_found = list_length(kClusterQueue, 1) + list_length(kHardwareQueue, 1) +
                            work.queues[own_queue(kOverflowQueue)].groups_y;
    return params.phase == kSecondPhase && work_found == 0;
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
