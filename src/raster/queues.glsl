// Work lists that size their own indirect dispatches.
#ifndef GNOMON_RASTER_QUEUES_GLSL
#define GNOMON_RASTER_QUEUES_GLSL

#include "gpu/groups.glsl"
#include "raster/views.h"

layout(set = kWorkSet, binding = kQueuesBinding, std430) buffer Queues {
    Work work;
};

uint queue_of(uint kind, uint queue) {
    return kind * kRoundQueues + queue;
}

void launch(uint queue, uint groups_x, uint groups_y) {
    work.queues[queue].groups_x = groups_x;
    work.queues[queue].groups_z = 1;
    atomicMax(work.queues[queue].groups_y, groups_y);
}

// Lengthens the dispatch from `first` entries to `end`, for a consumer that takes `per_group` in each workgroup.
void launch_more(uint queue, uint first, uint end, uint per_group) {
    const uint per_row = per_group * kGroupsPerRow;
    const uint rows = (end + per_row - 1) / per_row;
    if (rows > (first + per_row - 1) / per_row) launch(queue, kGroupsPerRow, rows);
}

// Reserves `count` entries of a list that cannot overflow, and returns the first.
uint enqueue(uint queue, uint count, uint per_group) {
    const uint first = atomicAdd(work.queues[queue].count, count);
    launch_more(queue, first, first + count, per_group);
    return first;
}

#endif
