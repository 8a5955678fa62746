// A workgroup's list of pairs of a pixel of its tile and a lamp. It has a bit for each, so it is never full.
#ifndef GNOMON_LOOKUP_PAIR_LIST_GLSL
#define GNOMON_LOOKUP_PAIR_LIST_GLSL

#include "base/bits.glsl"
#include "lookup/records.h"

shared uint pair_bits[kPackedLights][kTileWords];
shared uint pair_counts[kPackedLights];

struct Pair {
    uint number; // the pixel's, in its tile
    uint rank;
};

// Gives a lamp its pixels. A barrier must come between this or the next and any of the others.
void set_pairs(uint rank, uint words[kTileWords]) {
    uint count = 0;
    [[unroll]] for (uint i = 0; i < kTileWords; ++i) {
        pair_bits[rank][i] = words[i];
        count += bitCount(words[i]);
    }
    pair_counts[rank] = count;
}

void add_pair(Pair pair) {
    atomicOr(pair_bits[pair.rank][pair.number / 32], 1u << (pair.number % 32));
    atomicAdd(pair_counts[pair.rank], 1);
}

bool has_pair(Pair pair) {
    return has_bit(pair_bits[pair.rank][pair.number / 32], pair.number % 32);
}

uint count_pairs(uint ranks) {
    uint count = 0;
    for (uint rank = 0; rank < ranks; ++rank) count += pair_counts[rank];
    return count;
}

// They are in the order of their lamps.
Pair nth_pair(uint n) {
    uint rank = 0;
    for (; pair_counts[rank] <= n; ++rank) n -= pair_counts[rank];
    uint word = 0;
    for (; bitCount(pair_bits[rank][word]) <= n; ++word) n -= bitCount(pair_bits[rank][word]);
    return Pair(32 * word + nth_bit(pair_bits[rank][word], n), rank);
}

#endif
