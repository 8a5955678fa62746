// The pool's metadata and this frame's requests.
#ifndef GNOMON_VIRTUAL_CACHE_GLSL
#define GNOMON_VIRTUAL_CACHE_GLSL

#define GNOMON_ACCESS
#include "raster/queues.glsl"
#include "raster/summaries.glsl"
#include "virtual/records.h"

layout(set = kWorkSet, binding = kCacheBinding, std430) buffer Cache {
    CacheHeader cache;
    PoolPage pool_pages[]; // pool page n is at n - 1
};
layout(set = kWorkSet, binding = kWishesBinding, std430) buffer Wishes {
    uint wishes[];
};
// The slots with any wish.
layout(set = kWorkSet, binding = kRequestsBinding, std430) buffer Requests {
    uint requests[];
};
layout(set = kWorkSet, binding = kStampsBinding, std430) buffer Stamps {
    uint stamps[];
};
layout(set = kWorkSet, binding = kAvailableBinding, std430) buffer Available {
    uint available[];
};
layout(set = kWorkSet, binding = kTallyBinding, std430) buffer Counts {
    Tally tally;
};

// A slot's wishes say how far below the top of its level the receivers over it are: bit n, n quarters of a level.
// Bits 0 to 3 are its own receivers, 4 to 7 those of the level below, and so on. Degrading by s steps hands the page
// the receivers of bits s to s + 3, so one pass of marking gives the exact demand at every resolution.
uint steps_needing(uint slot) {
    const uint wish = wishes[slot];
    const uint steps = (wish | wish >> 1 | wish >> 2 | wish >> 3) & (1u << kCoarseOnlyStep) - 1;
    const bool coarse = kind_of(slot) == kClipmapKind && view_of(address_at(slot)) % kClipmapViews >= kLevels;
    return coarse && wish != 0 ? (1u << kSteps) - 1 : steps;
}

// As slot_of(), but a local light's page is entered in the hash table if it is not there. kNoSlot if there is no room.
uint claim_slot(uint kind, uint view, ivec2 page) {
    if (kind == kClipmapKind) return clipmap_slot(view, page);
    const uint address = address_of(view, page);
    for (uint probe = 0; probe < kMostProbes; ++probe) {
        const uint slot = probed_slot(address, probe);
        uint key = page_keys[slot];
        if (key == 0) key = atomicCompSwap(page_keys[slot], 0, address + 1);
        if (key == 0 || key == address + 1) return slot;
    }
    return kNoSlot;
}

// Returns the bits that are new.
uint add_wish(uint slot, uint bits) {
    if (slot == kNoSlot) return 0;
    const uint before = atomicOr(wishes[slot], bits);
    if (before == 0) requests[enqueue(kRequestQueue, 1, kPageThreads)] = slot;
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

uint stamp_word(uint stamp, uint view, ivec2 page) {
    return view * kStampWords + stamp * (kViewEntries / 32) + uint(page.y * kViewPages + page.x) / 32;
}

bool has_stamp(uint stamp, uint kind, uint view, ivec2 page) {
    if (kind == kClipmapKind) return (stamps[stamp_word(stamp, view, page)] >> page.x % 32 & 1) != 0;
    const int pages = max(mip_texels(view % kFaceViews) / kPageTexels, 1);
    const ivec2 first = page * kFaceStampSide / pages;
    const int squares = max(kFaceStampSide / pages, 1);
    uint rows = 0;
    for (int y = first.y; y < first.y + squares; ++y)
        rows |= faces[view / kFaceViews].stamps[stamp * kFaceStampSide + y];
    return bitfieldExtract(rows, first.x, squares) != 0;
}

bool has_stamp(uint stamp, uint slot) {
    return has_stamp(stamp, kind_of(slot), view_of(address_at(slot)), page_of(address_at(slot)));
}

// 0 is in use; higher is older. Pages of one age are spread over eight classes, so that few leave at once.
uint age_class(PoolPage page, uint now) {
    const uint age = min(now - page.last_used, kAgeClasses / 8 - 1);
    return age == 0 ? 0 : age * 8 + (page.place.x * 3 + page.place.y * 5 + page.view) % 8;
}

#endif
