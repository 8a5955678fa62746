// Small hash tables in a workgroup's shared memory, which its threads fill together. GLSL cannot pass an array to an
// atomic by reference, so all of a shader's tables lie in one, whose length it declares as kSharedKeys before this.
#ifndef GNOMON_VIRTUAL_SHARED_KEYS_GLSL
#define GNOMON_VIRTUAL_SHARED_KEYS_GLSL

#include "base/hash.glsl"

shared uint shared_keys[kSharedKeys]; // 0: free

struct KeyTable {
    uint first;
    uint size; // a power of two
    uint most_probes;
};

const uint kNoPlace = ~0u;

// Returns the key's place in the table, which it takes if it has none; kNoPlace if there is no room.
uint claim_place(KeyTable table, uint key, out bool is_new) {
    is_new = false;
    [[dont_unroll]] for (uint probe = 0; probe < table.most_probes; ++probe) {
        const uint place = probed_place(key, probe, table.size);
        uint owner = shared_keys[table.first + place];
        if (owner == 0) owner = atomicCompSwap(shared_keys[table.first + place], 0, key);
        is_new = owner == 0;
        if (is_new || owner == key) return place;
    }
    return kNoPlace;
}

#endif
