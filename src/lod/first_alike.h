// Finds repeats in linear time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace gnomon::lod {

// For each of `count` items, the first with the same key. `key_of` takes an item's number to an array of words.
template <typename KeyOf>
std::vector<uint32_t> first_alike(size_t count, KeyOf key_of) {
    constexpr uint32_t kFree = ~0U;
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::vector<uint32_t> table(std::bit_ceil(2 * count + 2), kFree);
    std::vector<uint32_t> first(count);
    for (uint32_t item = 0; item < count; ++item) {
        const auto key = key_of(item);
        uint64_t hash = 0;
        for (const uint32_t word : key) hash = (std::rotl(hash, 29) ^ word) * kGoldenRatio;
        size_t place = hash >> (64 - std::countr_zero(table.size()));
        // Comparing the arrays themselves would call memcmp.
        const auto differs = [&](const auto& other) {
            uint32_t bits = 0;
            for (size_t i = 0; i < key.size(); ++i) bits |= key[i] ^ other[i];
            return bits != 0;
        };
        while (table[place] != kFree && differs(key_of(table[place]))) place = (place + 1) & (table.size() - 1);
        if (table[place] == kFree) table[place] = item;
        first[item] = table[place];
    }
    return first;
}

} // namespace gnomon::lod
