// A priority queue for costs that only rise, in constant time: a list for each value of a float's leading bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <limits>
#include <vector>

namespace gnomon::lod {

template <typename Value>
class CostQueue {
public:
    explicit CostQueue(size_t expected_pushes) { entries_.reserve(expected_pushes); }

    // A cost under that of the last value popped counts as equal to it.
    void push(double cost, Value value) {
        const auto bits = std::bit_cast<uint32_t>(static_cast<float>(std::min(cost, 1e38)));
        uint32_t& list = lists_[std::max(bits >> kIgnoredBits, cheapest_)];
        entries_.push_back({value, list});
        list = static_cast<uint32_t>(entries_.size());
    }

    // Rounded up, by at most a sixteenth. Infinite when there is nothing left.
    double next_cost() {
        while (cheapest_ < kLists && lists_[cheapest_] == 0) ++cheapest_;
        if (cheapest_ == kLists) return std::numeric_limits<double>::infinity();
        return std::bit_cast<float>((cheapest_ + 1) << kIgnoredBits);
    }

    Value pop() {
        assert(cheapest_ < kLists && lists_[cheapest_] != 0 && "next_cost() must have found something");
        const Entry& entry = entries_[lists_[cheapest_] - 1];
        lists_[cheapest_] = entry.next;
        return entry.value;
    }

private:
    static constexpr uint32_t kIgnoredBits = 19;
    static constexpr uint32_t kLists = 1U << (31 - kIgnoredBits);

    struct Entry {
        Value value;
        uint32_t next; // like the lists, counts from 1
    };

    std::vector<uint32_t> lists_ = std::vector<uint32_t>(kLists);
    std::vector<Entry> entries_;
    uint32_t cheapest_ = 0;
};

} // namespace gnomon::lod
