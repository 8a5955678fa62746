// Collet's XXH64 with a seed of 0, so that other tools can check a saved file. The library links to nothing that has
// it.
#pragma once

#include "lod/little_endian.h"

#include <array>
#include <span>

namespace gnomon::lod {

inline uint64_t checksum_of(std::span<const std::byte> bytes) {
    constexpr uint64_t kPrime1 = 0x9e3779b185ebca87;
    constexpr uint64_t kPrime2 = 0xc2b2ae3d27d4eb4f;
    constexpr uint64_t kPrime3 = 0x165667b19e3779f9;
    constexpr uint64_t kPrime4 = 0x85ebca77c2b2ae63;
    constexpr uint64_t kPrime5 = 0x27d4eb2f165667c5;
    constexpr size_t kStripeBytes = 32;
    const auto mixed = [](uint64_t lane, uint64_t input) { return std::rotl(lane + input * kPrime2, 31) * kPrime1; };
    const auto long_at = [&](size_t place) { return read_little_endian<uint64_t>(&bytes[place]); };

    const uint64_t size = bytes.size();
    uint64_t hash = kPrime5;
    if (size >= kStripeBytes) {
        std::array<uint64_t, 4> lanes{kPrime1 + kPrime2, kPrime2, 0, 0 - kPrime1};
        for (; bytes.size() >= kStripeBytes; bytes = bytes.subspan(kStripeBytes)) {
            lanes = {mixed(lanes[0], long_at(0)), mixed(lanes[1], long_at(8)), mixed(lanes[2], long_at(16)),
                     mixed(lanes[3], long_at(24))};
        }
        hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
        for (const uint64_t lane : lanes) hash = (hash ^ mixed(0, lane)) * kPrime1 + kPrime4;
    }
    hash += size;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8))
        hash = std::rotl(hash ^ mixed(0, long_at(0)), 27) * kPrime1 + kPrime4;
    for (; bytes.size() >= 4; bytes = bytes.subspan(4))
        hash = std::rotl(hash ^ (read_little_endian<uint32_t>(bytes.data()) * kPrime1), 23) * kPrime2 + kPrime3;
    for (const std::byte byte : bytes)
        hash = std::rotl(hash ^ (std::to_integer<uint64_t>(byte) * kPrime5), 11) * kPrime1;
    hash = (hash ^ (hash >> 33)) * kPrime2;
    hash = (hash ^ (hash >> 29)) * kPrime3;
    return hash ^ (hash >> 32);
}

} // namespace gnomon::lod
