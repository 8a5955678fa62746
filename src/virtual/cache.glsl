// What the passes that allocate share: the pool's records, and its LRU order.
#ifndef GNOMON_VIRTUAL_CACHE_GLSL
#define GNOMON_VIRTUAL_CACHE_GLSL

#include "virtual/slicing.glsl"

#include "virtual/invalidation.glsl"

layout(push_constant) uniform Push {
    CacheParams params;
};
layout(set = kWorkSet, binding = kCacheBinding, std430) buffer Cache {
    CacheHeader cache;
    PoolPage pool_pages[]; // pool page n is at n - 1
};
layout(set = kWorkSet, binding = kFreePagesBinding, std430) buffer FreePages {
    uint free_pages[];
};

// The resolution biases whose pages stay in the pool in this frame, as bits.
uint biases_kept(uint resolution_bias, bool prefetches) {
    const uint chosen = 1u << resolution_bias;
    return prefetches ? chosen | (chosen >> 1) : chosen;
}

// Pages of one age are spread over this many buckets, so that few leave at once.
const uint kBucketsPerAge = 8;

// 0 is in use; higher is older.
uint lru_bucket(PoolPage page) {
    const uint age = min(params.frame - page.last_used, kLruBuckets / kBucketsPerAge - 1);
    const uint scattered = page.place.x * 3 + page.place.y * 5 + page.view;
    return age == 0 ? 0 : age * kBucketsPerAge + scattered % kBucketsPerAge;
}

#endif
