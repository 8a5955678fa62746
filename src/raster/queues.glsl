// Work lists that size their own indirect dispatches.
#ifndef GNOMON_RASTER_QUEUES_GLSL
#define GNOMON_RASTER_QUEUES_GLSL

#include "raster/views.h"

layout(binding = kQueuesBinding, std430) buffer Queues {
    Work work;
};

const uint kOverflowSlices = 16; // workgroups that share a page in draw_overflow

void launch(uint queue, uint groups_x, uint groups_y) {
    work.queues[queue].groups_x = groups_x;
    work.queues[queue].groups_z = 1;
    atomicMax(work.queues[queue].groups_y, groups_y);
}

// Reserves `count` entries of a list whose consumer takes `per_group` in each workgroup, and returns the first.
// The caller writes only those under `capacity`. If any are left over, draw_overflow redraws the frame's pages.
uint enqueue(uint queue, uint count, uint per_group, uint capacity) {
    const uint first = atomicAdd(work.queues[queue].count, count);
    const uint per_row = per_group * kGroupsPerRow;
    const uint rows = (min(first + count, capacity) + per_row - 1) / per_row;
    if (rows > (first + per_row - 1) / per_row) launch(queue, kGroupsPerRow, rows);
    if (first + count > capacity &&
        atomicAdd(work.queues[kOverflowQueue].count, first + count - max(first, capacity)) == 0) {
        launch(kOverflowQueue, kOverflowSlices, work.queues[kDirtyPageQueue].count);
    }
    return first;
}

uint queue_length(uint queue, uint capacity) {
    return min(work.queues[queue].count, capacity);
}

// An entry of the batch and cluster lists. For a batch, `cluster` is its first.
struct Draw {
    uint view;
    uint instance;
    uint cluster;
};

const uint kBatchClusters = 32;

uvec2 pack_draw(Draw draw) {
    return uvec2(draw.instance | draw.view << 24, draw.cluster | draw.view >> 8 << 24);
}

Draw unpack_draw(uvec2 words) {
    return Draw(words.x >> 24 | words.y >> 24 << 8, words.x & 0xffffff, words.y & 0xffffff);
}

#endif
