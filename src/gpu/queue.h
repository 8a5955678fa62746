// Lists of work that size their own indirect dispatches.
#ifndef GNOMON_GPU_QUEUE_H
#define GNOMON_GPU_QUEUE_H

#include "base/numbers.h"

#ifdef __cplusplus
namespace gnomon {
#endif

// A long list of workgroups is dispatched in rows, since one dimension may hold only 65,535.
const uint kGroupsPerRow = 64;

// A list's length, after the VkDispatchIndirectCommand that consumes it.
struct Queue {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count; // may exceed the list's capacity
};

// The rows that a dispatch needs once its list has grown from `first` entries to `end`, if each workgroup takes
// `per_group`; 0 if it needs no more than before.
GNOMON_SHARED_FUNCTION uint rows_after_growth(uint first, uint end, uint per_group) {
    const uint rows = divide_up(end, per_group * kGroupsPerRow);
    return rows > divide_up(first, per_group * kGroupsPerRow) ? rows : 0;
}

#ifdef __cplusplus
} // namespace gnomon
#endif

#endif
