// The pool's metadata and this frame's requests.
#ifndef GNOMON_VIRTUAL_CACHE_GLSL
#define GNOMON_VIRTUAL_CACHE_GLSL

#define TABLE_ACCESS
#include "raster/queues.glsl"
#include "raster/tables.glsl"
#include "virtual/records.h"

layout(binding = kCacheBinding, std430) buffer Cache {
    CacheHeader cache;
    PoolPage pool_pages[]; // pool page n is at n - 1
};
layout(binding = kWishesBinding, std430) buffer Wishes {
    uint wishes[];
};
layout(binding = kRequestsBinding, std430) buffer Requests {
    uint requests[];
}; // the slots with any wish
layout(binding = kStampsBinding, std430) buffer Stamps {
    uint stamps[];
};
layout(binding = kAvailableBinding, std430) buffer Available {
    uint available[];
};
layout(binding = kTallyBinding, std430) buffer Counts {
    Tally tally;
};

// A slot's wishes say how far below the top of its level the receivers over it are: bit n, n quarters of a level.
// Bits 0 to 3 are its own receivers, 4 to 7 those of the level below, and so on. Degrading by s steps hands the page
// the receivers of bits s to s + 3, so one pass of marking gives the exact demand at every resolution.
uint steps_needing(uint slot) {
    const uint wish = wishes[slot];
    const uint steps = (wish | wish >> 1 | wish >> 2 | wish >> 3) & (1u << kCoarseOnlyStep) - 1;
    return view_of(slot) % kClipmapViews >= kLevels && wish != 0 ? (1u << kSteps) - 1 : steps;
}

// Returns the bits that are new.
uint add_wish(uint slot, uint bits) {
    const uint before = atomicOr(wishes[slot], bits);
    if (before == 0) requests[enqueue(kRequestQueue, 1, kPageThreads, ~0u)] = slot;
    return bits & ~before;
}

// This thread's entry in the list of requests, if there is one.
bool take_request(out uint slot) {
    const uint index = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (index >= work.queues[kRequestQueue].count) return false;
    slot = requests[index];
    return true;
}

// The steps whose pages stay in the pool in this frame, as bits.
uint steps_kept() {
    return (tally.looks_ahead != 0 ? 3u << tally.step >> 1 : 1u << tally.step);
}

uint stamp_word(uint stamp, uint slot) {
    return view_of(slot) * kStampWords + stamp * (kViewEntries / 32) + slot % kViewEntries / 32;
}

bool has_stamp(uint stamp, uint slot) {
    return (stamps[stamp_word(stamp, slot)] >> slot % 32 & 1) != 0;
}

// 0 is in use; higher is older. Pages of one age are spread over eight classes, so that few leave at once.
uint age_class(PoolPage page, uint frame) {
    const uint age = min(frame - page.last_used, kAgeClasses / 8 - 1);
    return age == 0 ? 0 : age * 8 + (page.address.x * 3 + page.address.y * 5 + page.view) % 8;
}

#endif
