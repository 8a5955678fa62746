// This frame's requests for pages. A shader includes it before the maps' tables, which it makes writable.
#ifndef GNOMON_VIRTUAL_REQUESTS_GLSL
#define GNOMON_VIRTUAL_REQUESTS_GLSL

#define GNOMON_MAPS_ACCESS
#include "filter/query.glsl"
#include "gpu/groups.glsl"
#include "maps/page_table.glsl"
#include "virtual/receiver_depths.glsl"
#include "virtual/records.h"

// A slot's request says how far below the top of its level the receivers over it are: bit n, n quarters of a level.
// Bits 0 to 3 are its own receivers, 4 to 7 those of the level below, and so on. A resolution bias of b hands the page
// the receivers of bits b to b + 3, so one pass of marking gives the exact demand at every resolution.
layout(set = kWorkSet, binding = kRequestsBinding, std430) buffer Requests {
    uint requests[];
};
layout(set = kWorkSet, binding = kRequestedSlotsBinding, std430) buffer RequestedSlots {
    uint requested_slots[];
};
layout(set = kWorkSet, binding = kCountersBinding, std430) buffer Counters {
    CacheCounters counters;
};

// For those of one level, among receivers whose sizes run from one quarter of a level to another.
uint request_in_level(uint level, uint finest, uint coarsest) {
    const uint top = (level + 1) * kBiasesPerLevel - 1;
    return bits_between(int(top - min(coarsest, top)), int(min(top - finest, kBiasesPerLevel - 1)));
}

uint request_of_quarter(uint quarter) {
    return (1u << (kBiasesPerLevel - 1)) >> quarter;
}

// A bit for each resolution bias at which a page has receivers of its own.
uint biases_receiving(uint request) {
    return (request | (request >> 1) | (request >> 2) | (request >> 3)) & low_bits(kCoarseOnlyBias);
}

// Whether a soft sun's rays read a level on their way up to casters this far toward it.
bool is_read_up_to(uint view, float distance) {
    const Clipmap clipmap = frame.clipmaps[clipmap_of_view(view)];
    const float rounding = 1.01;
    const uint last_exponent = exponent_of(max(distance, 0) * rounding * lights[clipmap.light].size / kSoftTexels) + 1;
    return clipmap.finest_exponent + level_of_view(view) <= last_exponent;
}

// Whether they do from receivers in finer levels down to `lowest` in light space: some caster may be high enough.
bool is_read_by_rays(uint view, float lowest) {
    return is_read_up_to(view, from_ordered(frame.clipmaps[clipmap_of_view(view)].highest_caster) - lowest);
}

// The same for one page, over which the casters may end far sooner. It holds for any finer page that reaches into it.
bool is_read_by_rays(uint view, ivec2 page, float lowest) {
    const Clipmap clipmap = frame.clipmaps[clipmap_of_view(view)];
    const vec3 outward = clipmap.outward.xyz;
    const vec2 reach = sign(outward.xy) * (kPageTexels + kCellTexels + kSoftTexels);
    const vec2 innermost = ((page + 0.5) * kPageTexels - reach - views[view].eye.xy) / views[view].texels_per_unit;
    const float gap = from_ordered(clipmap.outermost_caster) - dot(outward, vec3(innermost, lowest));
    return is_read_by_rays(view, lowest) &&
           is_read_up_to(view, gap / (outward.z - lights[clipmap.light].size * length(outward.xy)));
}

// A bit for each resolution bias at which a page is needed.
uint biases_needing(uint slot) {
    const uint request = requests[slot];
    if (request == 0) return 0;
    const uint view = view_of_address(address_of_slot(slot));
    if (type_of_slot(slot) == kFaceView) return sees_casters(face_of_view(view)) ? biases_receiving(request) : 0;
    if (is_coarse_view(view)) return request; // place_clipmap names them itself
    const bool has_rays =
        is_sliced(slot) && is_read_by_rays(view, page_of_address(address_of_slot(slot)), depths_over(slot).x);
    return biases_receiving(has_rays ? bits_between(0, findMSB(request)) : request);
}

// As slot_of(), but a hashed page is entered in the table if it is not there. kNoSlot if there is no room.
// It cannot call claim_place(), whose atomics name shared memory.
uint claim_slot(uint storage, uint view, ivec2 page) {
    if (storage == kDensePages) return dense_slot(view, page);
    const uint address = address_of(view, page);
    if (mip_of_view(view) == kLastMip) {
        page_keys[slot_of_last_mip(face_of_view(view))] = key_of(address);
        return slot_of_last_mip(face_of_view(view));
    }
    for (uint probe = 0; probe < kMostProbes; ++probe) {
        const uint slot = probed_slot(address, probe);
        uint key = page_keys[slot];
        if (key == 0) key = atomicCompSwap(page_keys[slot], 0, key_of(address));
        if (key == 0 || key == key_of(address)) return slot;
    }
    return kNoSlot;
}

// Who makes a request: a receiver, or propagate_requests, which must not lengthen the list that it reads.
const bool kByMarking = true;
const bool kByPropagating = false;

void list_requested_slot(uint slot, bool by_marking) {
    const uint index = atomicAdd(counters.requests.count, 1);
    requested_slots[index] = slot;
    if (by_marking) atomicMax(counters.marked.count, index + 1);
    // Both dispatches are long enough for a pass that takes each request to all levels.
    const uint rows = rows_after_growth(index, index + 1, kPageThreads / kLevelThreads);
    if (rows == 0) return;
    counters.requests.groups_x = kGroupsPerRow;
    counters.requests.groups_z = 1;
    atomicMax(counters.requests.groups_y, rows);
    if (!by_marking) return;
    counters.marked.groups_x = kGroupsPerRow;
    counters.marked.groups_z = 1;
    atomicMax(counters.marked.groups_y, rows);
}

// Returns the bits that are new.
uint add_request(uint slot, uint bits, bool by_marking) {
    if (slot == kNoSlot) return 0;
    const uint before = atomicOr(requests[slot], bits);
    if (before == 0) list_requested_slot(slot, by_marking);
    return bits & ~before;
}

// This thread's entry among the requested slots, if there is one.
bool take_requested_slot(out uint slot) {
    const uint index = group_index() * kPageThreads + gl_LocalInvocationIndex;
    if (index >= counters.requests.count) return false;
    slot = requested_slots[index];
    return true;
}

#endif
