#version 460
// Picks this frame's resolution. It falls at once as far as it must, and returns a step a frame, and only with room to
// spare, so that a demand that hovers round the pool's size does not make shadows flicker.
#define GNOMON_FRAME_ACCESS
#include "virtual/cache.glsl"

layout(local_size_x = 32) in;
layout(push_constant) uniform Push {
    CacheParams params;
};

// A bit for each step.
shared uint fitting;
shared uint roomy;
shared uint affordable;

bool has_room_to_look_ahead(uint step) {
    return tally.needed[step] + tally.dynamic[step] + tally.ahead[step] <= params.pool_pages;
}

uint choose(uint last) {
    // The budget gives way to the pool, and never leaves only the coarse pages.
    const uint with_levels = fitting & ~(1u << kCoarseOnlyStep);
    if (with_levels == 0) return kCoarseOnlyStep;
    const uint allowed = with_levels & affordable;
    if (allowed == 0) return findMSB(with_levels);

    const uint finer = (1u << last) - 1;
    if ((allowed & roomy & finer) != 0) return findMSB(allowed & roomy & finer);
    if ((allowed & ~finer) == 0) return findMSB(allowed);
    const uint step = findLSB(allowed & ~finer);
    // With no room to draw the finer step early, the budget would hold it back for ever.
    const bool stuck = step == last && step > 0 && (roomy >> step - 1 & 1) != 0 && !has_room_to_look_ahead(step);
    return stuck && tally.uncached[step] == 0 ? step - 1 : step;
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    if (thread == 0) fitting = roomy = affordable = 0;
    barrier();
    if (thread < kSteps) {
        const uint needed = tally.needed[thread];
        if (needed <= params.pool_pages) atomicOr(fitting, 1u << thread);
        if (needed <= params.pool_pages - params.pool_pages / 10) atomicOr(roomy, 1u << thread);
        if (params.page_budget == 0 || tally.drawn[thread] <= params.page_budget) atomicOr(affordable, 1u << thread);
    }
    barrier();
    if (thread != 0) return;

    // A frame with no camera says nothing about demand.
    const uint step = tally.needed[0] == 0 ? cache.step : choose(cache.step);
    const bool merge_layers = tally.needed[step] + tally.dynamic[step] > params.pool_pages;
    const bool looks_ahead =
        params.page_budget != 0 && step > 0 && (roomy >> step - 1 & 1) != 0 && has_room_to_look_ahead(step);
    const uint quota =
        looks_ahead ? min(params.page_budget - min(tally.drawn[step], params.page_budget), tally.ahead[step]) : 0;
    cache.step = tally.step = frame.step = step;
    cache.frame = params.frame;
    tally.merge_layers = uint(merge_layers);
    tally.looks_ahead = uint(looks_ahead);
    tally.ahead_quota = quota;
    tally.demand = tally.uncached[step] + (merge_layers ? 0 : tally.dynamic[step]) + quota;
}
