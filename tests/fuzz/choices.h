// The fuzzer's bytes, read as decisions. When they run out, every decision is the plainest one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <span>

namespace gnomon::tools::fuzz {

class Choices {
public:
    explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

    template <typename T>
    T any() {
        T value{};
        const size_t size = std::min(sizeof value, bytes_.size());
        if (size > 0) std::memcpy(&value, bytes_.data(), size);
        bytes_ = bytes_.subspan(size);
        return value;
    }

    int below(int count) { return (count <= 256 ? any<uint8_t>() : any<uint16_t>()) % count; }
    bool flip() { return below(2) == 1; }

    template <typename T>
    T one_of(std::initializer_list<T> values) {
        return values.begin()[below(static_cast<int>(values.size()))];
    }

    // One mistake refuses a whole file, so they must be rare for the later stages to be reached.
    bool rarely() { return any<uint8_t>() == 0xa5; }

    template <typename T>
    T usually(T value) {
        if (!rarely()) return value;
        return one_of<T>({T(value + 1), T(value - 1), T(0), T(-1), std::numeric_limits<T>::max(), T(any<int8_t>())});
    }

    // Small whole numbers make equal and collinear points likely.
    float number() { return rarely() ? any<float>() : static_cast<float>(below(16) - 4); }

private:
    std::span<const uint8_t> bytes_;
};

} // namespace gnomon::tools::fuzz
