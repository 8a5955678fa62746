// Two ways to divide things: by where they are, and by what they are joined to.
#pragma once

#include "base/glm.h"

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

namespace gnomon::lod {

struct Item {
    glm::vec3 centre;
    uint32_t index;
    uint32_t bundle = 0; // those with the same centre and bundle stay next to each other
};

using Axis = float glm::vec3::*;

inline Axis longest_side(glm::dvec3 size) {
    return size.x >= std::max(size.y, size.z) ? &glm::vec3::x : size.y >= size.z ? &glm::vec3::y : &glm::vec3::z;
}

// As std::partition, but with no branch to mispredict. Returns how many pass.
template <typename Value, typename Test>
size_t move_to_front(std::span<Value> values, Test test) {
    Value* front = values.data();
    for (Value& value : values) {
        const bool passes = test(value);
        std::swap(value, *front);
        front += passes ? 1 : 0;
    }
    return static_cast<size_t>(front - values.data());
}

// As std::nth_element, by one coordinate, then bundle, then index. Hoare's quickselect.
inline void select_along(std::span<Item> items, size_t count, Axis along) {
    constexpr size_t kFewItems = 6;
    while (items.size() > kFewItems) {
        const float a = items[items.size() / 6].centre.*along;
        const float b = items[items.size() / 2].centre.*along;
        const float c = items[items.size() * 5 / 6].centre.*along;
        const float pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
        size_t cut = move_to_front(items, [=](const Item& item) { return item.centre.*along < pivot; });
        if (cut == 0) cut = move_to_front(items, [=](const Item& item) { return item.centre.*along <= pivot; });
        const size_t before = items.size();
        items = count < cut ? items.first(cut) : items.subspan(cut);
        if (count >= cut) count -= cut;
        // Ties, and inputs that would take quadratic time, are left to the library.
        if (items.size() >= before - before / 64) break;
    }
    std::nth_element(items.begin(), items.begin() + static_cast<ptrdiff_t>(count), items.end(),
                     [along](const Item& a, const Item& b) {
                         if (a.centre.*along != b.centre.*along) return a.centre.*along < b.centre.*along;
                         return a.bundle != b.bundle ? a.bundle < b.bundle : a.index < b.index;
                     });
}

// Cuts across the longest side of the items' box, leaving `count` of them before the cut. One step of a k-d tree.
inline void bisect(std::span<Item> items, size_t count) {
    glm::vec3 low = items[0].centre;
    glm::vec3 high = low;
    for (const Item& item : items) {
        low = glm::min(low, item.centre);
        high = glm::max(high, item.centre);
    }
    select_along(items, count, longest_side(high - low));
}

// Appends the fewest compact runs of at most `most` items, all about as long.
inline void cut_into_runs(std::span<Item> items, size_t most, std::vector<std::span<Item>>& runs) {
    const size_t parts = (items.size() + most - 1) / most;
    if (parts == 1) runs.push_back(items);
    if (parts <= 1) return;
    const size_t count = items.size() * (parts / 2) / parts;
    bisect(items, count);
    cut_into_runs(items.first(count), most, runs);
    cut_into_runs(items.subspan(count), most, runs);
}

class DisjointSets {
public:
    explicit DisjointSets(size_t count = 0) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    uint32_t find(uint32_t member) {
        // Two steps nearly always suffice, and taking them blindly is faster than asking.
        uint32_t name = parents_[parents_[member]];
        while (parents_[name] != name) name = parents_[name] = parents_[parents_[name]];
        return parents_[member] = name;
    }

    // The set keeps the name that `into`'s had.
    void join(uint32_t member, uint32_t into) {
        const uint32_t name = find(into);
        parents_[find(member)] = name;
    }

    // Under the least of their names, which keeps the trees shallow.
    void join(glm::uvec3 members) {
        const glm::uvec3 names(find(members.x), find(members.y), find(members.z));
        parents_[names.x] = parents_[names.y] = parents_[names.z] = std::min({names.x, names.y, names.z});
    }

private:
    std::vector<uint32_t> parents_;
};

} // namespace gnomon::lod
