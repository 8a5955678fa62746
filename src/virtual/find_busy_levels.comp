#version 460
// Most of the bands that a soft shadow's rays cross are empty. This finds, once for all of a page's receivers, which
// levels above it have casters high enough to matter. A thread takes one of those levels.
#include "virtual/slicing.glsl"

#include "maps/depth_ranges.glsl"
#include "virtual/ancestors.glsl"

layout(local_size_x = kPageThreads) in;

// A little under the foot of a band, in heights.
const float kLeastBusyHeight = 0.4 * kSoftTexels;

float greatest_depth_in(uint view, Rect texels) {
    float greatest = kNoCaster;
    const Rect pages = pages_of(texels);
    for (ivec2 page = pages.low; page.y <= pages.high.y; page = next_in(pages, page)) {
        const uint entry = page_table[dense_slot(view, page)];
        const Rect part = part_in_page(texels, page);
        const Rect cells = Rect(part.low / kCellTexels, part.high / kCellTexels);
        // Four at a time, so that their latencies overlap.
        const Rect quads = Rect(ivec2(0), (cells.high - cells.low) / 2);
        for (ivec2 quad = quads.low; entry != 0 && quad.y <= quads.high.y; quad = next_in(quads, quad)) {
            [[unroll]] for (int i = 0; i < 4; ++i) {
                const ivec2 cell = min(cells.low + 2 * quad + place_in_quad(i), cells.high);
                greatest = max(greatest, cell_ranges(entry, cell).upper.y);
            }
        }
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
    const uint up = 1 + thread % kLevelThreads;
    if (!has_level_above(view, up) || !is_read_by_rays(view_above(view, up))) return;

    const uint entry = page_table[slot];
    const uint above = view_above(view, up);
    const float lowest = in_depths_of(above, (slice_of(entry).floor - views[view].eye.z) / views[view].texels_per_unit);
    const float greatest = greatest_depth_in(above, texels_above(view, page_of_address(address), up, kSoftTexels + 1));
    if (greatest > lowest + kLeastBusyHeight * depth_per_height(above))
        atomicOr(slices[slice_index(entry)].busy_levels, 1u << up);
}
