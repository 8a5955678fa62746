#version 460
// Counts the pages that each resolution bias would need.
#include "virtual/slicing.glsl"

#include "virtual/invalidation.glsl"

layout(local_size_x = kPageThreads) in;

// A page is of one of the first four sorts, whose numbers are these bits.
const uint kCached = 0;
const uint kMissing = 1;
const uint kDynamic = 2;
const uint kFiner = 4;
const uint kSorts = 5;

GNOMON_STATIC_ASSERT(kBiases < 32 && kSorts <= kPageThreads / 32);

shared uint counts[kSorts][32];

void count(uint sort, uint biases) {
    for (; biases != 0; biases = without_lowest_bit(biases)) atomicAdd(counts[sort][findLSB(biases)], 1);
}

void add_to_counters(uint bias) {
    const uint both = counts[kMissing | kDynamic][bias];
    const uint drawn = counts[kMissing][bias] + counts[kDynamic][bias] + both;
    atomicAdd(counters.needed[bias], counts[kCached][bias] + drawn);
    atomicAdd(counters.missing[bias], counts[kMissing][bias] + both);
    atomicAdd(counters.dynamic[bias], counts[kDynamic][bias] + both);
    atomicAdd(counters.drawn[bias], drawn);
    atomicAdd(counters.finer[bias], counts[kFiner][bias]);
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (group_index() * kPageThreads >= counters.requests.count) return;
    if (thread < kSorts * 32) counts[thread / 32][thread % 32] = 0;
    barrier();

    uint slot;
    if (take_requested_slot(slot)) {
        const uint biases = biases_needing(slot);
        const uint missing = biases_missing(slot);
        const uint layers = has_dynamic_caster(slot) ? kDynamic : 0;
        count(kMissing | layers, biases & missing);
        count(kCached | layers, biases & ~missing);
        const uint needed_one_lower = biases << 1;
        count(kFiner, needed_one_lower & ~biases);
    }
    barrier();
    if (thread < kBiases) add_to_counters(thread);
}
