// Numbers as bytes, the least significant first, whatever the machine's own order and alignment.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace gnomon::lod {

template <typename Number>
requires(sizeof(Number) == 4 ||
         sizeof(Number) == 8) using BitsOf = std::conditional_t<sizeof(Number) == 4, uint32_t, uint64_t>;

// Compilers make one load of the fold, and not of a loop.
template <typename Number>
inline Number read_little_endian(const std::byte* bytes) {
    return [&]<size_t... Place>(std::index_sequence<Place...>) {
        return std::bit_cast<Number>(((std::to_integer<BitsOf<Number>>(bytes[Place]) << (8 * Place)) | ...));
    }
    (std::make_index_sequence<sizeof(Number)>());
}

template <typename Number>
inline void write_little_endian(std::byte* bytes, Number number) {
    const auto bits = std::bit_cast<BitsOf<Number>>(number);
    for (size_t place = 0; place < sizeof bits; ++place) bytes[place] = static_cast<std::byte>(bits >> (8 * place));
}

} // namespace gnomon::lod
