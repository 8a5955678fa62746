// Hashing, for tables with open addressing and linear probing.
#ifndef GNOMON_BASE_HASH_GLSL
#define GNOMON_BASE_HASH_GLSL

#include "base/prelude.h"

// Odd numbers with well-mixed bits. The first is 2^32 over the golden ratio.
const uvec4 kHashFactors = uvec4(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);

// A product's high bits are its best. `size` is a power of two.
uint hash_below(uint hash, uint size) {
    return hash >> (32 - findMSB(size));
}

// Where a key's probe number `probe` looks, in a table of `size` places.
uint probed_place(uint key, uint probe, uint size) {
    return (hash_below(key * kHashFactors.x, size) + probe) % size;
}

#endif
