#version 460
// Lists the pool pages that this frame may take: the empty ones, and as many of the least recently used as it needs.
#include "virtual/cache.glsl"

layout(local_size_x = kPageThreads) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

shared uint counts[kAgeClasses];
shared uint youngest_to_go;
shared uint group_count;
shared uint group_first;

void main() {
    const uint thread = gl_LocalInvocationIndex;
    counts[thread] = tally.ages[thread];
    barrier();
    if (thread == 0) {
        const uint demand = tally.demand;
        uint age = kAgeClasses;
        for (uint supply = counts[0]; supply < demand && age > 1; supply += counts[age]) --age;
        youngest_to_go = age;
        group_count = 0;
    }
    barrier();

    const uint index = gl_GlobalInvocationID.x;
    const bool goes = index < params.pool_pages &&
                      (pool_pages[index].epoch == 0 || age_class(pool_pages[index], params.frame) >= youngest_to_go);
    const uint place = goes ? atomicAdd(group_count, 1) : 0;
    barrier();
    if (thread == 0) group_first = atomicAdd(tally.available, group_count);
    barrier();

    if (!goes) return;
    pool_pages[index].epoch = 0;
    available[group_first + place] = index + 1;
}
