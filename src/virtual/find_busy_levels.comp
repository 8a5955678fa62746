#version 460
// Most of the bands that a soft shadow's rays cross are empty. This finds, once for all of a page's receivers, which
// levels above it have casters high enough to matter. A thread takes 2 x 2 cells of each.
#include "virtual/slicing.glsl"

#include "maps/depth_ranges.glsl"
#include "virtual/ancestors.glsl"

layout(local_size_x = kPageThreads) in;

// A little under the foot of a band, in heights.
const float kLeastBusyHeight = 0.4 * kSoftTexels;

const int kQuadsAcross = 4;

GNOMON_STATIC_ASSERT(kQuadsAcross* kQuadsAcross == kLevelThreads);
GNOMON_STATIC_ASSERT(2 * kQuadsAcross > (kPageTexels / 2 + 2 * (kSoftTexels + 1)) / kCellTexels + 1);

// In this thread's cells of those under `texels`.
float greatest_depth_in(uint view, Rect texels) {
    const ivec2 first = texels.low / kCellTexels + 2 * place_in_block(gl_LocalInvocationIndex, ivec2(kQuadsAcross));
    float greatest = kNoCaster;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        const ivec2 cell = min(first + place_in_quad(i), texels.high / kCellTexels);
        const uint entry = page_table[dense_slot(view, cell / kPageCells)];
        if (entry != 0) greatest = max(greatest, cell_ranges(entry, cell).upper.y);
    }
    return greatest;
}

void main() {
    const uint thread = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (thread / kLevelThreads >= counters.requests.count) return;
    const uint slot = requested_slots[thread / kLevelThreads];
    if (!is_sliced(slot) || !has_bit(biases_receiving(requests[slot]), counters.resolution_bias)) return;
    const uint address = address_of_slot(slot);
    const uint view = view_of_address(address);
    const uint entry = page_table[slot];
    const float lowest = (slice_of(entry).floor - views[view].eye.z) / views[view].texels_per_unit; // in light space
    uint busy = 0;
    for (uint up = 1; has_level_above(view, up) && is_read_by_rays(view_above(view, up), lowest); ++up) {
        const uint above = view_above(view, up);
        const float greatest =
            greatest_depth_in(above, texels_above(view, page_of_address(address), up, kSoftTexels + 1));
        if (greatest > in_depths_of(above, lowest) + kLeastBusyHeight * depth_per_height(above)) busy |= 1u << up;
    }
    if (busy != 0) atomicOr(slices[slice_index(entry)].busy_levels, busy);
}
