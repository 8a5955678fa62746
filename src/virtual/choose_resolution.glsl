// Picks this frame's resolution bias. It rises at once as far as it must, but falls a quarter of a level a frame, and
// only with room to spare. That hysteresis keeps a demand that hovers round the pool's size from making shadows
// flicker.
#ifndef GNOMON_VIRTUAL_CHOOSE_RESOLUTION_GLSL
#define GNOMON_VIRTUAL_CHOOSE_RESOLUTION_GLSL

#include "virtual/cache.glsl"

// A bit for each bias.
shared uint fitting;    // the pool
shared uint roomy;      // with a tenth of it to spare
shared uint affordable; // by the page budget

shared uint fewest_drawn; // at any bias that fits the pool, but for the last

bool has_room_to_prefetch(uint bias) {
    return counters.needed[bias] + counters.dynamic[bias] + counters.finer[bias] <= params.pool_pages;
}

bool next_lower_is_roomy(uint bias) {
    return bias > 0 && has_bit(roomy, bias - 1);
}

uint choose(uint last) {
    // The budget gives way to the pool, and never leaves only the coarse pages.
    const uint with_levels = fitting & ~(1u << kCoarseOnlyBias);
    if (with_levels == 0) return kCoarseOnlyBias;
    const uint allowed = with_levels & affordable;

    const uint lower = low_bits(last);
    if ((allowed & roomy & lower) != 0) return findMSB(allowed & roomy & lower);
    if ((allowed & ~lower) == 0) return findMSB(allowed);
    const uint bias = findLSB(allowed & ~lower);
    // With no room to draw the finer pages early, the budget would hold them back for ever.
    const bool stuck = bias == last && next_lower_is_roomy(bias) && !has_room_to_prefetch(bias);
    return stuck && counters.missing[bias] == 0 ? bias - 1 : bias;
}

void judge(uint bias) {
    const uint needed = counters.needed[bias];
    if (needed <= params.pool_pages) atomicOr(fitting, 1u << bias);
    if (needed <= params.pool_pages - params.pool_pages / 10) atomicOr(roomy, 1u << bias);
    if (needed <= params.pool_pages && bias != kCoarseOnlyBias) atomicMin(fewest_drawn, counters.drawn[bias]);
}

// Every level that is read costs a few pages however coarse it is, so the highest biases save next to nothing. A budget
// that would need them is exceeded a little instead.
void judge_cost(uint bias) {
    const uint most = max(params.page_budget, fewest_drawn + fewest_drawn / 4);
    if (params.page_budget == 0 || counters.drawn[bias] <= most) atomicOr(affordable, 1u << bias);
}

struct Resolution {
    uint bias;
    bool prefetches; // as in CacheCounters
};

// The whole workgroup calls it. Every workgroup comes to the same choice, which spares it a pass of its own.
Resolution choose_resolution() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) {
        fitting = roomy = affordable = 0;
        fewest_drawn = ~0u;
    }
    barrier();
    if (thread < kBiases) judge(thread);
    barrier();
    if (thread < kBiases) judge_cost(thread);
    barrier();
    // A frame with no camera says nothing about demand.
    const uint bias = counters.needed[0] == 0 ? counters.last_resolution_bias : choose(counters.last_resolution_bias);
    return Resolution(bias, params.page_budget != 0 && next_lower_is_roomy(bias) && has_room_to_prefetch(bias));
}

// One thread hands the choice to the later passes.
void publish(Resolution chosen) {
    const uint bias = chosen.bias;
    // Cached pages come first, since merging one would throw its static layer away.
    const uint apart = min(counters.dynamic[bias], params.pool_pages - min(counters.needed[bias], params.pool_pages));
    const uint cached_apart = min(counters.drawn[bias] - counters.missing[bias], apart);
    const uint budget_left = params.page_budget - min(counters.drawn[bias], params.page_budget);
    const uint quota = chosen.prefetches ? min(budget_left, counters.finer[bias]) : 0;
    cache.resolution_bias = counters.resolution_bias = frame.resolution_bias = bias;
    cache.frame = params.frame;
    counters.cached_quota = int(cached_apart);
    counters.missing_quota = int(apart - cached_apart);
    counters.prefetches = uint(chosen.prefetches);
    counters.prefetch_quota = quota;
    counters.demand = counters.missing[bias] + apart + quota;
}

#endif
