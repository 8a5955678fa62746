#version 460
// Counts the pages that each step of degrading would need.
#include "virtual/cache.glsl"

layout(local_size_x = kPageThreads) in;

// For each step, the pages that are cached, uncached, cached under dynamic casters, uncached under them, and ahead.
shared uint counts[5][32];

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread < 5 * 32) counts[thread / 32][thread % 32] = 0;
    barrier();

    uint slot;
    if (take_request(slot)) {
        const uint steps = steps_needing(slot);
        const uint kind = uint(page_table[slot] == 0) | uint(has_stamp(kDynamicStamp, slot)) << 1;
        for (uint rest = steps; rest != 0; rest &= rest - 1) atomicAdd(counts[kind][findLSB(rest)], 1);
        for (uint rest = steps << 1 & ~steps; rest != 0; rest &= rest - 1) atomicAdd(counts[4][findLSB(rest)], 1);
    }
    barrier();

    if (thread >= kSteps || group_index() * kPageThreads >= work.queues[kRequestQueue].count) return;
    const uint drawn = counts[1][thread] + counts[2][thread] + counts[3][thread];
    atomicAdd(tally.needed[thread], counts[0][thread] + drawn);
    atomicAdd(tally.uncached[thread], counts[1][thread] + counts[3][thread]);
    atomicAdd(tally.dynamic[thread], counts[2][thread] + counts[3][thread]);
    atomicAdd(tally.drawn[thread], drawn);
    atomicAdd(tally.ahead[thread], counts[4][thread]);
}
