#pragma once

#include <vector>

namespace gnomon {

// Grows geometrically, so that the next `count - size()` push_backs cannot throw.
template <typename Element>
void make_room(std::vector<Element>& list, size_t count) {
    if (list.capacity() < count) list.reserve(count + count / 2);
}

} // namespace gnomon
