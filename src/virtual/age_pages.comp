#version 460
// Chooses the resolution, notes which cached pages are in use at that, and counts the others by LRU bucket. Those leave
// the page table, though not the pool, so that what a frame shows never depends on what earlier frames requested.
#define GNOMON_FRAME_ACCESS
#include "virtual/choose_resolution.glsl"

layout(local_size_x = kPageThreads) in;

shared uint counts[kLruBuckets];

void main() {
    const uint thread = gl_LocalInvocationIndex;
    counts[thread] = 0;
    const Resolution chosen = choose_resolution();
    const uint index = gl_GlobalInvocationID.x;
    if (index == 0) publish(chosen);

    if (index < params.pool_pages) {
        const PoolPage page = pool_pages[index];
        if (page.epoch == 0) {
            atomicAdd(counts[0], 1);
        } else if ((biases_needing(page.slot) & biases_kept(chosen.bias, chosen.prefetches)) != 0) {
            pool_pages[index].last_used = params.frame;
        } else {
            page_table[page.slot] = 0;
            atomicAdd(counts[lru_bucket(page)], 1);
        }
    }
    barrier();
    if (counts[thread] != 0) atomicAdd(counters.lru_buckets[thread], int(counts[thread]));
}
