// Objects named by handles that notice when they are stale, or of another context.
#pragma once

#include "base/failure.h"
#include "base/index_pool.h"

#include <chrono>
#include <optional>

namespace gnomon {

// Where the serial numbers of a table at this address start. The address tells apart the contexts that live together,
// and the time those that follow one another. Steele and others, "Fast Splittable Pseudorandom Number Generators".
inline uint32_t first_serial(const void* table) {
    const auto scramble = [](uint64_t bits) {
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    };
    const auto now = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    return static_cast<uint32_t>(scramble(scramble(reinterpret_cast<uintptr_t>(table)) + now));
}

// A handle is a serial number, which is never 0, above an index. One of another table passes for one of this by a
// chance of 1 in 2^32.
template <typename Handle, typename Item>
class Handles {
public:
    static uint32_t index_of(Handle handle) { return static_cast<uint32_t>(handle.id); }

    size_t count() const { return indices_.count(); }

    // The index that add() will use. After this call add() cannot fail.
    uint32_t reserve() {
        const uint32_t index = indices_.reserve();
        make_room(entries_, index + size_t{1});
        return index;
    }

    Handle add(Item item) {
        const uint32_t index = reserve();
        indices_.take();
        entries_.resize(indices_.end());
        if (++serial_ == 0) serial_ = 1;
        entries_[index] = {serial_, std::move(item)};
        return handle_at(index);
    }

    // Null if the handle is stale or zero.
    Item* find(Handle handle) {
        const uint32_t index = index_of(handle);
        if (index >= entries_.size() || handle_at(index).id != handle.id) return nullptr;
        std::optional<Item>& item = entries_[index].item;
        return item ? &*item : nullptr;
    }

    // `name` is the caller's field or parameter.
    Item& get(Handle handle, const char* name) {
        GNOMON_REQUIRE(handle.id != 0, "%s is the zero handle", name);
        Item* const item = find(handle);
        if (!item) fail(GNOMON_STALE_HANDLE, "%s was destroyed, or is not of this context", name);
        return *item;
    }

    void remove(Handle handle) noexcept {
        assert(find(handle));
        entries_[index_of(handle)].item.reset();
        indices_.release(index_of(handle));
        while (entries_.size() > indices_.end()) entries_.pop_back();
    }

    void give_back_room() {
        indices_.give_back_room();
        gnomon::give_back_room(entries_, entries_.size());
    }

    // In the order of their indices.
    template <typename Visit>
    void for_each(Visit visit) {
        for (uint32_t index = 0; index < entries_.size(); ++index) {
            if (entries_[index].item) visit(handle_at(index), *entries_[index].item);
        }
    }

private:
    struct Entry {
        uint32_t serial = 0;
        std::optional<Item> item;
    };

    Handle handle_at(uint32_t index) const { return {(uint64_t{entries_[index].serial} << 32) | index}; }

    IndexPool indices_;
    std::vector<Entry> entries_;
    uint32_t serial_ = first_serial(this);
};

} // namespace gnomon
