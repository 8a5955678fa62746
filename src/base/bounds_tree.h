// The exact bounds of a list of boxes. Changing one box costs at most the logarithm of their number.
#pragma once

#include "base/bounds.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace gnomon {

class BoundsTree {
public:
    size_t size() const { return nodes_.size() / 2; }
    Bounds all() const { return nodes_.empty() ? Bounds{} : nodes_[1]; }

    // New boxes are empty.
    void resize(size_t count) {
        if (count == size()) return;
        std::vector<Bounds> nodes(2 * count);
        std::copy_n(nodes_.data() + size(), std::min(count, size()), nodes.data() + count);
        nodes_.swap(nodes);
        refit();
    }

    // Quicker than set() where many change. Call refit() after the last.
    void set_leaf(size_t index, const Bounds& box) noexcept { nodes_[size() + index] = box; }

    void refit() noexcept {
        for (size_t node = size(); node-- > 1;) nodes_[node] = round_children(node);
    }

    void set(size_t index, Bounds box) noexcept {
        for (size_t node = size() + index; nodes_[node] != box; box = round_children(node)) {
            nodes_[node] = box;
            node /= 2;
            if (node == 0) return;
        }
    }

    // At most the least that `measure` gives any box, and just that if opening `steps` nodes is enough to find it. A
    // box must never measure more than one inside it.
    template <typename Measure>
    double least(Measure measure, int steps) const {
        return nodes_.empty() ? HUGE_VAL : least_under(1, measure(nodes_[1]), HUGE_VAL, measure, steps);
    }

private:
    template <typename Measure>
    double least_under(size_t node, double own, double best, Measure& measure, int& steps) const {
        if (own >= best || node >= size() || steps == 0) return std::min(own, best);
        --steps;
        const double children[] = {measure(nodes_[2 * node]), measure(nodes_[2 * node + 1])};
        const size_t first = children[1] < children[0];
        for (const size_t child : {first, 1 - first})
            best = least_under(2 * node + child, children[child], best, measure, steps);
        return best;
    }

    Bounds round_children(size_t node) const {
        Bounds both = nodes_[2 * node];
        both.add(nodes_[2 * node + 1]);
        return both;
    }

    std::vector<Bounds> nodes_; // the root is at 1, and the boxes are the second half
};

} // namespace gnomon
