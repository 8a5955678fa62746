// When lists and buffers grow and shrink. Room follows what exists and not what one frame uses, and there is a wide gap
// between growing and shrinking, so a scene that only fluctuates allocates nothing.
#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

namespace gnomon {

// Whether `held` is so much more than `needed` that it should be given back. `slack` is too little to bother with.
constexpr bool is_excessive(uint64_t held, uint64_t needed, uint64_t slack) {
    return held > 4 * needed + slack;
}

constexpr uint64_t kSlackBytes = 1 << 20;

// Grows geometrically, so that the next `count - size()` push_backs cannot throw.
template <typename Element>
void make_room(std::vector<Element>& list, size_t count) {
    if (list.capacity() < count) list.reserve(count + count / 2);
}

// Leaves room for at least `count`, if there was.
template <typename Element>
void give_back_room(std::vector<Element>& list, size_t count) {
    if (!is_excessive(list.capacity(), count, kSlackBytes / sizeof(Element))) return;
    std::vector<Element> smaller;
    make_room(smaller, count);
    smaller.insert(smaller.end(), std::make_move_iterator(list.begin()), std::make_move_iterator(list.end()));
    list.swap(smaller);
}

} // namespace gnomon
