// The queues and the lists of dirty pages.
#ifndef GNOMON_RASTER_WORK_GLSL
#define GNOMON_RASTER_WORK_GLSL

#include "gpu/groups.glsl"
#include "maps/dirty_flags.glsl"
#include "raster/records.h"

layout(set = kWorkSet, binding = kWorkBinding, std430) buffer WorkBuffer {
    Work work;
};
layout(set = kWorkSet, binding = kDirtyListsBinding, std430) GNOMON_MAPS_ACCESS buffer DirtyListsBuffer {
    DirtyLists dirty_lists;
};

uint first_dirty_page(uint storage) {
    return storage == kHashedPages ? kPoolIndices : 0;
}

// Lengthens a queue's dispatch from `first` entries to `end`, for a pass that takes `per_group` in each workgroup.
void grow_dispatch(uint index, uint first, uint end, uint per_group) {
    const uint rows = rows_after_growth(first, end, per_group);
    if (rows == 0) return;
    work.queues[index].groups_x = kGroupsPerRow;
    work.queues[index].groups_z = 1;
    atomicMax(work.queues[index].groups_y, rows);
}

// With few entries the GPU is mostly idle, and a pass takes as long as its slowest. So then several workgroups share
// each, as far as there are this many in all.
uint busy_tile_groups() {
    return frame.busy_groups * 3 / 4;
}

uint busy_cluster_groups() {
    return frame.busy_groups * 2;
}

uint busy_foliage_groups() {
    return frame.busy_groups * 8;
}

const uint kMostSharers = 4;

GNOMON_STATIC_ASSERT(kMostSharers == 4);

uint sharers_among(uint entries, uint busy_groups) {
    return entries * 4 <= busy_groups ? 4 : entries * 2 <= busy_groups ? 2 : 1;
}

// As grow_dispatch(), for such a pass.
void grow_shared_dispatch(uint index, uint first, uint end, uint busy_groups) {
    grow_dispatch(index, max(first, min(first * kMostSharers, busy_groups)),
                  max(end, min(end * kMostSharers, busy_groups)), 1);
}

#endif
