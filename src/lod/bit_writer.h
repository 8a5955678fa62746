// Appends numbers of any width to a list of words, from the lowest bit up.
#pragma once

#include <cstdint>
#include <vector>

namespace gnomon::lod {

// Starts on a new word.
class BitWriter {
public:
    explicit BitWriter(std::vector<uint32_t>& words) : words_(words) {}

    void write(uint32_t value, uint32_t width) {
        if (width == 0) return;
        if (free_ != 0) words_.back() |= value << (32 - free_);
        if (width > free_) {
            words_.push_back(value >> free_);
            free_ += 32;
        }
        free_ -= width;
    }

private:
    std::vector<uint32_t>& words_;
    uint32_t free_ = 0;
};

} // namespace gnomon::lod
