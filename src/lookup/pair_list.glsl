// A workgroup's list of pairs of a pixel of its tile and a lamp. It has a bit for each, so it is never full.
#ifndef GNOMON_LOOKUP_PAIR_LIST_GLSL
#define GNOMON_LOOKUP_PAIR_LIST_GLSL

#include "base/bits.glsl"
#include "lookup/lamp_tiles.glsl"

shared uint pair_bits[kPackedLights * kTileWords];
shared uint pair_counts[kPackedLights];

struct Pair {
    uint number; // the pixel's, in its tile
    uint rank;
};

uint word_of(Pair pair) {
    return pair.rank * kTileWords + pair.number / 32;
}

// A barrier must come between any of these three and those after them.
void clear_pairs(uint rank) {
    [[unroll]] for (uint i = 0; i < kTileWords; ++i) pair_bits[rank * kTileWords + i] = 0;
    pair_counts[rank] = 0;
}

void load_unsettled_pairs(uint rank) {
    uint count = 0;
    [[unroll]] for (uint i = 0; i < kTileWords; ++i) {
        const uint word = lamp_tile(own_tile(), rank).at.unsettled[i];
        pair_bits[rank * kTileWords + i] = word;
        count += bitCount(word);
    }
    pair_counts[rank] = count;
}

void add_pair(Pair pair) {
    atomicOr(pair_bits[word_of(pair)], 1u << (pair.number % 32));
    atomicAdd(pair_counts[pair.rank], 1);
}

bool has_pair(Pair pair) {
    return has_bit(pair_bits[word_of(pair)], pair.number % 32);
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
    uint word = rank * kTileWords;
    for (; bitCount(pair_bits[word]) <= n; ++word) n -= bitCount(pair_bits[word]);
    return Pair(32 * (word % kTileWords) + nth_bit(pair_bits[word], n), rank);
}

#endif
