// Hands out the lowest index that is free, so that the tables which they index stay short.
#pragma once

#include "base/lists.h"

#include <algorithm>
#include <cassert>
#include <functional>

namespace gnomon {

class IndexPool {
public:
    uint32_t count() const { return count_; }
    uint32_t end() const { return static_cast<uint32_t>(taken_.size()); } // past the highest that is taken

    // The index that take() will return. After this call take() cannot fail.
    uint32_t reserve() {
        if (has_hole()) return free_.front();
        make_room(taken_, taken_.size() + 1);
        make_room(free_, taken_.size() + 1);
        return end();
    }

    uint32_t take() {
        const uint32_t index = reserve();
        if (has_hole()) {
            std::ranges::pop_heap(free_, std::greater());
            free_.pop_back();
            taken_[index] = 1;
        } else {
            free_.clear();
            taken_.push_back(1);
        }
        ++count_;
        return index;
    }

    void release(uint32_t index) noexcept {
        assert(taken_[index] && free_.size() < free_.capacity());
        taken_[index] = 0;
        --count_;
        free_.push_back(index);
        std::ranges::push_heap(free_, std::greater());
        while (!taken_.empty() && !taken_.back()) taken_.pop_back();
    }

    void give_back_room() {
        if (is_excessive(free_.size(), end(), 0)) {
            std::erase_if(free_, [&](uint32_t index) { return index >= end(); });
            std::ranges::make_heap(free_, std::greater());
        }
        gnomon::give_back_room(taken_, end());
        gnomon::give_back_room(free_, free_.size() + count_);
    }

private:
    bool has_hole() const { return count_ < end(); }

    std::vector<uint8_t> taken_;
    // A heap with the lowest on top, and room for those that are taken. Those from end() on may be left in it.
    std::vector<uint32_t> free_;
    uint32_t count_ = 0;
};

} // namespace gnomon
