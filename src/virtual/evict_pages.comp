#version 460
// Lists the pool pages that this frame may take: the empty ones, and as many of the least recently used as it needs.
#include "virtual/cache.glsl"

layout(local_size_x = kPageThreads) in;

shared uint counts[kLruBuckets];
shared uint first_evicted; // bucket
shared uint group_count;
shared uint group_first;

// kLruBuckets if the empty pages are enough.
uint youngest_bucket_to_evict() {
    const uint demand = counters.demand;
    uint bucket = kLruBuckets;
    for (uint supply = counts[0]; supply < demand && bucket > 1; supply += counts[bucket]) --bucket;
    return bucket;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    counts[thread] = counters.lru_buckets[thread];
    barrier();
    if (thread == 0) {
        first_evicted = youngest_bucket_to_evict();
        group_count = 0;
    }
    barrier();

    const uint index = gl_GlobalInvocationID.x;
    const bool is_free =
        index < params.pool_pages && (pool_pages[index].epoch == 0 || lru_bucket(pool_pages[index]) >= first_evicted);
    const uint place = is_free ? atomicAdd(group_count, 1) : 0;
    barrier();
    if (thread == 0) group_first = atomicAdd(counters.free_pages, group_count);
    barrier();

    if (!is_free) return;
    pool_pages[index].epoch = 0;
    free_pages[group_first + place] = index + 1;
}
