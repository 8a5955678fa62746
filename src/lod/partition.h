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

// Cuts across the longest side of the items' box, leaving `count` of them before the cut. One step of a k-d tree.
inline void bisect(std::span<Item> items, size_t count) {
    glm::vec3 low = items[0].centre;
    glm::vec3 high = low;
    for (const Item& item : items) {
        low = glm::min(low, item.centre);
        high = glm::max(high, item.centre);
    }
    const glm::vec3 size = high - low;
    const auto along = size.x >= std::max(size.y, size.z) ? &glm::vec3::x
                       : size.y >= size.z                 ? &glm::vec3::y
                                                          : &glm::vec3::z;
    std::nth_element(items.begin(), items.begin() + static_cast<ptrdiff_t>(count), items.end(),
                     [along](const Item& a, const Item& b) {
                         if (a.centre.*along != b.centre.*along) return a.centre.*along < b.centre.*along;
                         return a.bundle != b.bundle ? a.bundle < b.bundle : a.index < b.index;
                     });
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
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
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
